#include "analysis/prove/Uniformity.h"

#include "analysis/prove/ProofLaunch.h"

#include <llvm/IR/CFG.h>

namespace cudalint {
namespace {

/// Every branch on a way from its dominator may pick a phi's value, those that end loops too.
void addChoosers(const llvm::PHINode& phi, const Structure& structure, Slice& slice) {
  const auto addBranch = [&](const llvm::BasicBlock& from) {
    if (const llvm::BranchInst* branch = conditionalBranchOf(from)) slice.insert(branch->getCondition());
  };
  if (structure.loops().isLoopHeader(phi.getParent()) && phi.getNumIncomingValues() == 2) return;
  const llvm::BasicBlock* dominator = structure.dominators().getNode(phi.getParent())->getIDom()->getBlock();
  llvm::SetVector<const llvm::BasicBlock*> between(llvm::from_range, phi.blocks());
  for (size_t at = 0; at < between.size(); ++at) {
    addBranch(*between[at]);
    if (between[at] != dominator) between.insert_range(llvm::predecessors(between[at]));
    for (const llvm::Loop* left = structure.loops().getLoopFor(between[at]); left && !left->contains(&phi);
         left = left->getParentLoop())
      for (const llvm::BasicBlock* inside : left->blocks())
        addBranch(*inside);
  }
}

Sharers sharersOfRegister(unsigned selector) {
  switch (static_cast<SpecialRegister>(selector - selector % kAxes)) {
  case SpecialRegister::ThreadIdx:
  case SpecialRegister::Lane: return Sharers::None;
  case SpecialRegister::BlockIdx: return Sharers::Block;
  default: return Sharers::Grid;
  }
}

} // namespace

Sharers Uniformity::ofMemory(const llvm::LoadInst& load) {
  const Target& target = launch_.targetOf(load.getPointerOperand());
  // The host may change volatile global memory at any time.
  if (load.isAtomic() || target.objects.empty() || target.space == MemorySpace::Local ||
      (load.isVolatile() && target.space != MemorySpace::Shared))
    return Sharers::None;
  return target.space == MemorySpace::Shared || launch_.isWritten(target) ? Sharers::Block : Sharers::Grid;
}

Sharers Uniformity::givenItsOperands(const llvm::Instruction& instruction) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) return ofMemory(*load);
  const std::optional<Primitive> primitive = primitiveOf(instruction);
  if (!primitive)
    return instruction.mayReadOrWriteMemory() || llvm::isa<llvm::AllocaInst>(instruction) ? Sharers::None
                                                                                          : Sharers::Grid;
  switch (*primitive) {
  case Primitive::Parameter: return Sharers::Grid;
  case Primitive::Special: return sharersOfRegister(selectorOf(instruction));
  case Primitive::Barrier: return Sharers::Block;
  // What comes of nothing but its key is a register, such as the warp's number.
  case Primitive::Approximate:
    return llvm::cast<llvm::CallInst>(instruction).arg_size() == 1 ? Sharers::None : Sharers::Grid;
  default: return Sharers::None;
  }
}

Sharers Uniformity::of(const llvm::Value* value) {
  if (const auto known = known_.find(value); known != known_.end()) return known->second;
  Sharers sharers = Sharers::Grid;
  Slice slice(llvm::from_range, llvm::ArrayRef(value));
  for (size_t next = 0; next < slice.size() && sharers != Sharers::None; ++next) {
    const auto* part = llvm::dyn_cast<llvm::Instruction>(slice[next]);
    if (!part) continue;
    if (const auto known = known_.find(part); known != known_.end()) {
      sharers = std::max(sharers, known->second);
      continue;
    }
    sharers = std::max(sharers, givenItsOperands(*part));
    // All threads get the same count of votes.
    if (primitiveOf(*part) != Primitive::Barrier) slice.insert_range(part->operand_values());
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(part))
      addChoosers(*phi, launch_.kernel.facts.structure, slice);
  }
  return known_[value] = sharers;
}

Sharers Uniformity::ofLastTurn(const llvm::Loop& loop) {
  Sharers sharers = Sharers::Grid;
  for (const llvm::BasicBlock* block : loop.blocks())
    if (const llvm::BranchInst* branch = conditionalBranchOf(*block);
        branch && (loop.isLoopExiting(block) || loop.getExitingBlock() != loop.getHeader()))
      sharers = std::max(sharers, of(branch->getCondition()));
  return sharers;
}

} // namespace cudalint
