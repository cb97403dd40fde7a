#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const Race* race = atHand.observedRace();
  if (!race || race->lacksFence() || race->kind == Race::Kind::Repetition) return Verdict::keep();
  const auto isChosenStore = [&](const MemoryEvent& event) {
    return atHand.access(event.access).op == AccessOp::Store && event.control >= DataControl::Open &&
           !event.hasTaintedAddress;
  };
  return Verdict::dropIf(isChosenStore(race->first) && isChosenStore(race->second));
}

const RegisteredRule kRule({
    .name = "any-winner",
    .reason = "Both stores stand behind tests of the threads' own data, as in `if (matches(x[i])) *found = "
              "i`. Any one of several winners will do.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
