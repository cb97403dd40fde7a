#include "analysis/facts/KernelFacts.h"

#include <llvm/IR/IntrinsicInst.h>

namespace cudalint {
namespace {

/// 0 for a value that is the same throughout the launch, up to 3 for one that differs between threads.
unsigned variabilityOf(const Dependence& dependence) {
  if (dependence.all.threadAxes() != 0) return 3;
  if (!dependence.loopBounds.empty() || dependence.all.hasData()) return 2;
  return dependence.all.blockAxes() != 0 ? 1 : 0;
}

/// The slots on the steadier side of a comparison, a division or a minimum.
Origins boundsIn(const llvm::Instruction& instruction, const KernelFacts& facts) {
  const auto* intrinsic = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction);
  const bool compares = llvm::isa<llvm::ICmpInst>(instruction) || intrinsic;
  if (!compares && !instruction.isIntDivRem()) return {};
  const Dependence left = facts.dependences.of(instruction.getOperand(0));
  const Dependence right = facts.dependences.of(instruction.getOperand(1));
  if (!compares) return right.all;
  // A loop that counts down to zero starts from its bound.
  if (right.isCompileTimeConstant() && variabilityOf(left) == 2) return left.all;
  if (variabilityOf(left) == variabilityOf(right)) return variabilityOf(left) == 0 ? Origins() : right.all;
  return variabilityOf(left) < variabilityOf(right) ? left.all : right.all;
}

} // namespace

std::vector<SlotRole> findSlotRoles(const KernelFacts& facts, const Kernel& kernel) {
  std::array<Origins, static_cast<size_t>(SlotRole::Size) + 1> withRole;
  const auto note = [&](SlotRole role, const Origins& sources) {
    withRole[static_cast<size_t>(role)] |= sources;
  };
  for (const llvm::BasicBlock* block : facts.structure.blocks()) {
    for (const llvm::Instruction& instruction : *block)
      note(SlotRole::Size, boundsIn(instruction, facts));
    if (const llvm::BranchInst* branch = conditionalBranchOf(*block))
      note(SlotRole::Flag, facts.dependences.of(branch->getCondition()).all);
  }
  for (const auto [known, access] : llvm::zip(facts.accesses, kernel.accesses)) {
    note(SlotRole::Flag, known.address.all);
    note(access.op == AccessOp::Load ? SlotRole::LoadStride : SlotRole::StoreStride, known.address.growth);
  }

  std::vector<SlotRole> roles(facts.lowered.slots.size(), SlotRole::Unused);
  for (const auto [index, slot] : llvm::enumerate(facts.lowered.slots)) {
    for (const auto [role, sources] : llvm::enumerate(withRole))
      if (sources.hasSlot(index)) roles[index] = static_cast<SlotRole>(role);
    if (slot.bits <= 8) roles[index] = std::min(roles[index], SlotRole::Flag);
  }
  return roles;
}

} // namespace cudalint
