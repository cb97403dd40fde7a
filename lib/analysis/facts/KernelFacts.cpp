#include "analysis/facts/KernelFacts.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PatternMatch.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;

OperationId addOperation(KernelFacts& facts, Kernel& kernel, const Instruction& instruction,
                         Operation::Kind kind) {
  const auto [known, isNew] = facts.ids.try_emplace(&instruction, facts.operations.size());
  if (isNew) {
    facts.operations.push_back(&instruction);
    kernel.operations.push_back(
        {.kind = kind, .site = siteOf(instruction), .isInLibrary = instruction.hasMetadata(kBulkTag)});
  }
  return known->second;
}

bool thinsOutByRemainder(const llvm::BranchInst& branch, const KernelFacts& facts) {
  using namespace llvm::PatternMatch;
  const llvm::Loop* loop = facts.structure.loops().getLoopFor(branch.getParent());
  const auto* comparison = dyn_cast<llvm::ICmpInst>(branch.getCondition());
  if (!loop || !facts.loops.lookup(loop).synchronizes || !comparison || !comparison->isEquality())
    return false;
  const Value* index = nullptr;
  const Value* divisor = nullptr;
  return (match(comparison->getOperand(0), m_IRem(m_Value(index), m_Value(divisor))) ||
          match(comparison->getOperand(0), m_c_And(m_Value(index), m_Sub(m_Value(divisor), m_One())))) &&
         facts.dependences.of(index).all.threadAxes() != 0 && !loop->isLoopInvariant(divisor);
}

/// `blockIdx.y * gridDim.x` numbers the blocks, and shares out no work by the size of the grid.
bool onlyFlattensGrid(const Instruction& special, const KernelFacts& facts) {
  const unsigned axes = facts.dependences.of(&special).all.axesOf(SpecialRegister::GridDim);
  return axes != 0 && llvm::all_of(special.users(), [&](const llvm::User* user) {
           return llvm::isa<llvm::MulOperator>(user) &&
                  facts.dependences.of(user).all.blockAxes() == 2 * axes;
         });
}

void noteSynchronization(const Instruction& instruction, KernelFacts& facts) {
  const std::optional<Primitive> primitive = primitiveOf(instruction);
  facts.hasFence |= instruction.isAtomic() && llvm::isStrongerThanMonotonic(orderOf(instruction));
  facts.hasGridBarrier |= primitive == Primitive::GridBarrier;
  if (isSyncPoint(instruction) || countsPhases(instruction) || primitive == Primitive::Span ||
      primitive == Primitive::WaitGroup)
    for (const llvm::Use& operand : instruction.operands())
      if (primitive < Primitive::Shuffle || primitive > Primitive::Reduce || operand.getOperandNo() != 1)
        facts.syncOperands |= facts.dependences.of(operand).all;
  facts.usesCluster |= primitive == Primitive::ClusterArrive || primitive == Primitive::MapShared;
  facts.countsPhasesByData |=
      countsPhases(instruction) && facts.dependences.controlOf(instruction.getParent()).all.hasData();
}

void describeOperations(KernelFacts& facts, Kernel& kernel) {
  for (const llvm::BasicBlock* block : facts.structure.blocks()) {
    for (const Instruction& instruction : *block) {
      const std::optional<Primitive> primitive = primitiveOf(instruction);
      noteSynchronization(instruction, facts);
      if (primitive == Primitive::Special) {
        const Origins read = facts.dependences.of(&instruction).all;
        facts.specials |= read;
        if (!onlyFlattensGrid(instruction, facts))
          kernel.gridDimAxes |= read.axesOf(SpecialRegister::GridDim);
      }
      if (primitive == Primitive::Assume) {
        const Origins tested = facts.dependences.of(instruction.getOperand(0)).all;
        facts.assumesOfParameters |= !tested.slots().empty();
        facts.assumesOfLaunch |=
            (tested.axesOf(SpecialRegister::BlockDim) | tested.axesOf(SpecialRegister::GridDim)) != 0;
      }
      if (!isSyncPoint(instruction) && !countsPhases(instruction)) continue;
      const bool isBarrier = !isSyncPoint(instruction) || primitive < Primitive::WarpBarrier;
      kernel.hasBarrier |= isBarrier;
      addOperation(facts, kernel, instruction,
                   isBarrier ? Operation::Kind::Barrier : Operation::Kind::WarpFunction);
    }
    if (const llvm::BranchInst* branch = conditionalBranchOf(*block)) {
      facts.hasDataBranch |= facts.dependences.of(branch->getCondition()).all.hasData();
      const OperationId id = addOperation(facts, kernel, *branch, Operation::Kind::Branch);
      kernel.operations[id].thinsOutByRemainder = thinsOutByRemainder(*branch, facts);
    }
  }
  for (const auto& [loop, known] : facts.loops)
    for (const llvm::PHINode* counter : known.counters)
      facts.gridStrideAxes |= facts.dependences.of(counter).all.axesOf(SpecialRegister::GridDim);
}

/// Walks back from global addresses through what keeps a value's magnitude; hashes and masks end the walk.
void findNarrowArithmetic(KernelFacts& facts, Kernel& kernel) {
  llvm::SetVector<std::pair<const Instruction*, unsigned>> slice;
  const auto add = [&](const Value* value, bool isSigned) {
    if (const auto* instruction = dyn_cast<Instruction>(value)) slice.insert({instruction, isSigned});
  };
  for (const auto [access, described] : llvm::zip(facts.accesses, kernel.accesses))
    if (described.space == MemorySpace::Global) add(addressOf(*access.instruction), false);

  for (size_t next = 0; next != slice.size();) {
    const auto [instruction, wasSigned] = slice[next++];
    const unsigned opcode = instruction->getOpcode();
    const bool computes = llvm::is_contained({Instruction::Add, Instruction::Mul, Instruction::Shl}, opcode);
    const bool isSigned = opcode == Instruction::SExt || (opcode != Instruction::ZExt && wasSigned != 0);
    if ((computes || opcode == Instruction::Trunc) && instruction->getType()->isIntegerTy(32)) {
      facts.narrowArithmetic[instruction] |= isSigned || (computes && instruction->hasNoSignedWrap());
      addOperation(facts, kernel, *instruction, Operation::Kind::Arithmetic);
    }
    if (computes || llvm::is_contained({Instruction::Sub, Instruction::SDiv, Instruction::UDiv}, opcode) ||
        llvm::isa<llvm::CastInst, llvm::GetElementPtrInst, llvm::PHINode>(instruction))
      for (const Value* operand : instruction->operands())
        add(operand, isSigned);
  }
}

} // namespace

KernelFacts::KernelFacts(const LoweredKernel& loweredKernel, Kernel& kernel)
    : lowered(loweredKernel), structure(*loweredKernel.function), dependences(structure),
      loops(describeLoops(structure, dependences)) {
  kernel.maxThreads = lowered.maxThreads;
  kernel.cluster = lowered.cluster;
  describeOperations(*this, kernel);
  describeAccesses(*this, kernel);
  mergeNeighbouringAccesses(*this, kernel);
  findNarrowArithmetic(*this, kernel);
  slotRoles = findSlotRoles(*this, kernel);
  findIndexBounds(*this, kernel);
  tileLoops = findTileLoops(*this);
}

} // namespace cudalint
