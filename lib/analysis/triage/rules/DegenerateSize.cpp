#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) { return Verdict::dropIf(atHand.trial.scenario.hasDegenerateSize); }

const RegisteredRule kRule({
    .name = "degenerate-size",
    .reason = "The path was reached only by making a size zero or negative. Code that tests for that is "
              "defensive, and need not be right in every other way.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
