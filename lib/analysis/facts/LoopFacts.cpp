#include "analysis/facts/LoopFacts.h"

#include "analysis/facts/Variables.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;

constexpr uint64_t kLongestUnrolledLoop = 128;
/// nvcc 13 unrolls a nest with 1024 divisions of floats or 256 of doubles, and none with 2304 or 400.
constexpr uint64_t kMostUnrolledExpansions = 1500;
constexpr uint64_t kExpansionsOfDoubleDivision = 4;
constexpr unsigned kDeepestExpression = 12;

class LoopReader {
public:
  LoopReader(const llvm::Loop& loop, const Structure& structure, const Dependences& dependences)
      : loop_(loop), structure_(structure), dependences_(dependences) {}

  LoopFacts read() {
    for (const llvm::PHINode& phi : loop_.getHeader()->phis())
      if (loop_.getLoopLatch() && stepsFrom(phi.getIncomingValueForBlock(loop_.getLoopLatch()), phi, 0))
        facts_.counters.push_back(&phi);
    for (const llvm::PHINode& phi : loop_.getHeader()->phis())
      facts_.testsIrregularState |=
          !llvm::is_contained(facts_.counters, &phi) && !dependences_.of(&phi).all.hasData() && isTested(phi);
    for (const llvm::BasicBlock* block : loop_.blocks())
      readBlock(*block);
    llvm::SmallVector<llvm::BasicBlock*> exiting;
    loop_.getExitingBlocks(exiting);
    for (const llvm::BasicBlock* block : exiting)
      if (const llvm::BranchInst* branch = conditionalBranchOf(*block)) readExit(branch->getCondition());
    // A loop that works through an array and looks at a flag on the way waits for nobody.
    facts_.spins &= !facts_.synchronizes && !(isCounted_ && walks_);
    facts_.polls &= facts_.spins;
    if (effects_ > 1) facts_.retriedWait = nullptr;
    if (llvm::findOptionMDForLoop(&loop_, "llvm.loop.unroll.enable")) facts_.unrollPragma = true;
    if (llvm::findOptionMDForLoop(&loop_, "llvm.loop.unroll.disable")) facts_.unrollPragma = false;
    facts_.isPipeline &= facts_.retriedWait == nullptr;
    return facts_;
  }

private:
  bool isInvariant(const Value* value) const { return loop_.isLoopInvariant(value); }

  bool stepsFrom(const Value* value, const llvm::PHINode& phi, unsigned depth) const {
    if (value == &phi) return !phi.getType()->isFloatingPointTy();
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || depth > kDeepestExpression) return false;
    const auto stepsBy = [&](unsigned moved) {
      return llvm::all_of(instruction->operands(), [&](const llvm::Use& operand) {
        return operand.getOperandNo() == moved ? stepsFrom(operand, phi, depth + 1) : isInvariant(operand);
      });
    };
    if (instruction->getOpcode() == Instruction::Add) return stepsBy(0) || stepsBy(1);
    return (instruction->getOpcode() == Instruction::Sub ||
            llvm::isa<llvm::GetElementPtrInst, llvm::SExtInst, llvm::ZExtInst, llvm::TruncInst>(
                instruction)) &&
           stepsBy(0);
  }

  bool isAffine(const Value* value, unsigned depth = 0) const {
    if (isInvariant(value) || llvm::is_contained(facts_.counters, value)) return true;
    const auto& instruction = llvm::cast<Instruction>(*value);
    const bool scales =
        instruction.getOpcode() == Instruction::Mul
            ? isInvariant(instruction.getOperand(0)) || isInvariant(instruction.getOperand(1))
            : instruction.getOpcode() == Instruction::Shl && isInvariant(instruction.getOperand(1));
    const bool isLinear =
        scales || instruction.getOpcode() == Instruction::Add ||
        instruction.getOpcode() == Instruction::Sub ||
        llvm::isa<llvm::GetElementPtrInst, llvm::SExtInst, llvm::ZExtInst, llvm::TruncInst>(instruction);
    return isLinear && depth < kDeepestExpression &&
           llvm::all_of(
               instruction.operands(), [&](const Value* operand) { return isAffine(operand, depth + 1); });
  }

  bool isTested(const llvm::PHINode& phi) const {
    llvm::SmallSetVector<const Value*, 16> derived;
    derived.insert(&phi);
    for (size_t next = 0; next < derived.size(); ++next) {
      if (llvm::isa<llvm::ICmpInst>(derived[next])) return true;
      for (const llvm::User* user : derived[next]->users())
        if (user->getType()->isIntegerTy() && !addressOf(*user) &&
            loop_.contains(llvm::cast<Instruction>(user)))
          derived.insert(user);
    }
    return false;
  }

  void readBlock(const llvm::BasicBlock& block) {
    const std::optional<Primitive> first = primitiveOf(block.front());
    facts_.synchronizes |= first && *first >= Primitive::Barrier && *first < Primitive::WarpBarrier;
    for (const Instruction& instruction : block) {
      const std::optional<Primitive> primitive = primitiveOf(instruction);
      facts_.countsPhases |= countsPhases(instruction);
      facts_.isPipeline |= primitive == Primitive::CommitGroup || primitive == Primitive::WaitGroup ||
                           primitive == Primitive::MBarrierWait;
      effects_ +=
          countsPhases(instruction) || (addressOf(instruction) && !llvm::isa<llvm::LoadInst>(instruction))
              ? 1
              : 0;
    }
    if (const llvm::BranchInst* branch = conditionalBranchOf(block))
      facts_.hasDataBranch |= dependences_.of(branch->getCondition()).all.hasData();
    if (structure_.loops().getLoopFor(&block) != &loop_) return;
    walks_ |= llvm::any_of(
        block, [&](const Instruction& each) { return addressOf(each) && !isInvariant(addressOf(each)); });
    for (const Instruction& instruction : block)
      if (const auto* comparison = dyn_cast<llvm::ICmpInst>(&instruction))
        if (!comparison->getType()->isVectorTy() && isAffine(comparison->getOperand(0)) &&
            isAffine(comparison->getOperand(1)))
          facts_.tests.push_back(comparison);
  }

  void readExit(const Value* condition) {
    facts_.hasConstantLength |= dependences_.of(condition).isCompileTimeConstant();
    llvm::SmallSetVector<const Value*, 16> slice;
    slice.insert(condition);
    for (size_t next = 0; next < slice.size(); ++next) {
      const auto* instruction = dyn_cast<Instruction>(slice[next]);
      if (!instruction || isInvariant(instruction)) continue;
      if (primitiveOf(*instruction) == Primitive::MBarrierWait) {
        facts_.retriedWait = instruction;
        continue;
      }
      if (const Value* address = addressOf(*instruction)) {
        const bool seesOthers =
            instruction->isAtomic() || instruction->isVolatile() || instruction->hasMetadata(kUncachedTag);
        const bool waits = seesOthers && isInvariant(address);
        facts_.spins |= waits;
        facts_.awaitsGrid |=
            waits && spaceOf(*llvm::getUnderlyingObjectAggressive(address)) == MemorySpace::Global;
        facts_.polls |= waits && llvm::isa<llvm::LoadInst>(instruction);
        // A volatile local only passes on what the loop stores in it.
        if (waits && llvm::isa<llvm::AllocaInst>(address))
          for (const llvm::User* user : address->users())
            if (const auto* store = dyn_cast<llvm::StoreInst>(user)) slice.insert(store->getValueOperand());
        continue;
      }
      if (const auto* comparison = dyn_cast<llvm::ICmpInst>(instruction)) {
        if (llvm::is_contained(facts_.tests, comparison)) {
          isCounted_ = true;
          readTripCount(*comparison);
          continue;
        }
        facts_.hasIrregularExit |= !dependences_.of(comparison).all.hasData();
      }
      slice.insert_range(instruction->operand_values());
      if (llvm::isa<llvm::PHINode>(instruction) && instruction->getParent() != loop_.getHeader())
        for (const llvm::BranchInst* chooser : structure_.choosersOf(instruction->getParent()))
          slice.insert(chooser->getCondition());
    }
  }

  void readTripCount(const llvm::ICmpInst& test) {
    const auto* counter = dyn_cast<llvm::PHINode>(test.getOperand(0));
    const auto* limit = dyn_cast<llvm::ConstantInt>(test.getOperand(1));
    if (!counter || !limit || !llvm::is_contained(facts_.counters, counter) || !loop_.getLoopPreheader())
      return;
    const auto* start =
        dyn_cast<llvm::ConstantInt>(counter->getIncomingValueForBlock(loop_.getLoopPreheader()));
    const auto* next =
        dyn_cast<llvm::BinaryOperator>(counter->getIncomingValueForBlock(loop_.getLoopLatch()));
    const auto* step = next ? dyn_cast<llvm::ConstantInt>(next->getOperand(1)) : nullptr;
    if (start && step && !step->isZero() && limit->getBitWidth() <= 64)
      facts_.tripCount = (limit->getValue() - start->getValue()).abs().getZExtValue() /
                         step->getValue().abs().getZExtValue();
  }

  const llvm::Loop& loop_;
  const Structure& structure_;
  const Dependences& dependences_;
  LoopFacts facts_;
  /// A counter can end it; and an address in it moves from turn to turn.
  bool isCounted_ = false;
  bool walks_ = false;
  /// How many of its instructions write memory or use a barrier that counts.
  unsigned effects_ = 0;
};

} // namespace

bool LoopFacts::unrolls() const {
  const uint64_t turns = tripCount.value_or(0);
  return hasConstantLength && unrollPragma.value_or(turns <= kLongestUnrolledLoop &&
                                                    turns * expansions <= kMostUnrolledExpansions);
}

LoopTable describeLoops(const Structure& structure, const Dependences& dependences) {
  LoopTable table;
  for (const llvm::Loop* loop : structure.loops().getLoopsInPreorder()) {
    table[loop] = LoopReader(*loop, structure, dependences).read();
    if (!table[loop].polls) continue;
    for (const llvm::Loop* outer = loop->getParentLoop(); outer; outer = outer->getParentLoop()) {
      table[outer].synchronizes = table[outer].synchronizesThroughMemory = true;
      table[outer].pollsSharedMemory |= !table[loop].awaitsGrid;
    }
  }
  for (auto& [loop, known] : llvm::reverse(table)) {
    for (const llvm::BasicBlock* block : loop->blocks())
      if (structure.loops().getLoopFor(block) == loop)
        for (const Instruction& each : *block)
          if (each.getOpcode() == Instruction::FDiv)
            known.expansions += each.getType()->isDoubleTy() ? kExpansionsOfDoubleDivision : 1;
    for (const llvm::Loop* inner : loop->getSubLoops()) {
      const LoopFacts& nested = table.find(inner)->second;
      known.expansions += nested.expansions * (nested.unrolls() ? nested.tripCount.value_or(1) : 1);
    }
  }
  return table;
}

} // namespace cudalint
