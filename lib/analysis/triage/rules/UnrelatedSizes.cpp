#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  return Verdict::dropIf(atHand.trial.scenario.kind == Scenario::Kind::Unequal &&
                         !atHand.launch.areSizesGiven());
}

const RegisteredRule kRule({
    .name = "unrelated-sizes",
    .reason = "Sizes that a caller passes were made unequal only to confirm a race. They may be related in "
              "ways that the source does not state.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
