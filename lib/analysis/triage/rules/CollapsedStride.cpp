#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const Race* race = atHand.observedRace();
  if (!race || atHand.trial.scenario.kind == Scenario::Kind::Stated) return Verdict::keep();
  const Origins addressing =
      atHand.known(race->first.access).limits | atHand.known(race->second.access).limits;
  TermEvaluator evaluate(atHand.trial.scenario.values);
  return Verdict::dropIf(llvm::any_of(llvm::enumerate(atHand.launch.slotTerms), [&](const auto& slot) {
    const Term& term = slot.value();
    return addressing.hasSlot(slot.index()) &&
           atHand.facts().slotRoles[slot.index()] == SlotRole::StoreStride && term && !term.value() &&
           evaluate(term) <= 1;
  }));
}

const RegisteredRule kRule({
    .name = "collapsed-stride",
    .reason = "A stride that the host computes from other open values came out as 0 or 1, for no reason in "
              "the source.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
