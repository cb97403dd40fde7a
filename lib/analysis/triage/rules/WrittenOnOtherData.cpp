#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const UnwrittenRead* read = atHand.as<UnwrittenRead>();
  if (!read) return Verdict::keep();
  const KernelFacts& facts = atHand.facts();
  const AccessFacts& reading = atHand.known(read->event.access);
  const auto beforeRead = branchesBefore(reading.instruction->getParent(), facts.structure);
  // A test that all threads pass alike, and that the read is behind too, keeps no store from it.
  const auto holdsStoreBack = [&](const llvm::BranchInst* branch) {
    const Origins tested = facts.dependences.of(branch->getCondition()).all;
    return tested.hasData() &&
           (tested.hasThreadData() || tested.threadAxes() != 0 || !beforeRead.contains(branch));
  };
  return Verdict::dropIf(llvm::any_of(atHand.storesBeside(read->event.access), [&](AccessId store) {
    return llvm::any_of(branchesBefore(atHand.known(store).instruction->getParent(), facts.structure),
                        holdsStoreBack);
  }));
}

const RegisteredRule kRule({
    .name = "written-on-other-data",
    .reason = "A store to the array stands behind a test on data that the read does not. Real data may let "
              "it run where the made-up data did not.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
