#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const Overrun* overrun = atHand.as<Overrun>();
  if (!overrun || !overrun->event.hasTaintedAddress || overrun->bound) return Verdict::keep();
  const AccessId id = overrun->event.access;
  if (!atHand.known(id).spansHalfItsRange(atHand.array(overrun->array), atHand.access(id).bytes))
    return Verdict::dropIf(true);
  return Verdict::demote(Premise::Kind::ChosenData,
                         "it takes the loaded index to have any value of its type");
}

const RegisteredRule kRule({
    .name = "loaded-index-fits",
    .reason = "A loaded index is taken to fit its array, unless the array has elements for half or more of "
              "the values that the index's type and masks allow.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
