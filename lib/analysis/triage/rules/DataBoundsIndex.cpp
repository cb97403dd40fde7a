#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

bool isBoundedByData(const AccessFacts& access, const KernelFacts& facts) {
  const Slice inAddress = operandSliceOf(addressOf(*access.instruction), facts.structure);
  const auto movesWithAddress = [&](const llvm::Value* index) {
    const Origins growth = facts.dependences.of(index).growth;
    // A test of the global index does not bound a place within the block.
    if (growth.blockAxes() != 0 ? (growth.blockAxes() & access.address.all.blockAxes()) != 0
                                : (growth.threadAxes() & access.address.all.threadAxes()) != 0)
      return true;
    return llvm::any_of(operandSliceOf(index, facts.structure), [&](const llvm::Value* part) {
      return isLoopCarried(*part, facts.structure) && inAddress.contains(part);
    });
  };
  const auto boundsIt = [&](const llvm::Value* part) {
    const auto* test = llvm::dyn_cast<llvm::ICmpInst>(part);
    return test && facts.dependences.of(test).all.hasData() &&
           llvm::any_of(test->operand_values(), movesWithAddress);
  };
  return access.address.loopBounds.hasData() ||
         llvm::any_of(branchesBefore(access.instruction->getParent(), facts.structure),
                      [&](const llvm::BranchInst* branch) {
                        return llvm::any_of(operandSliceOf(branch->getCondition(), facts.structure),
                                            boundsIt);
                      });
}

Verdict judge(const Case& atHand) {
  const Overrun* overrun = atHand.as<Overrun>();
  const UnwrittenRead* read = atHand.as<UnwrittenRead>();
  const Overshoot* overshoot = atHand.as<Overshoot>();
  if ((!overrun || overrun->bound) && !read && !overshoot) return Verdict::keep();
  const AccessId id = keyOf(atHand.evidence.fault).first.index;
  return Verdict::dropIf(controlOf(atHand.evidence.fault) != DataControl::None &&
                         isBoundedByData(atHand.known(id), atHand.facts()));
}

const RegisteredRule kRule({
    .name = "data-bounds-index",
    .reason = "The index is tested against a loaded count, as in `k < length[row]`. Real data keeps that "
              "count within the array, or within what was written.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
