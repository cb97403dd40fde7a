#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  return Verdict::dropIf(atHand.avoidedByOtherShapes.contains(keyOf(atHand.evidence.fault)));
}

const RegisteredRule kRule({
    .name = "other-block-shape",
    .reason = "The block's shape is guessed or left to a caller, and another likely shape runs the same code "
              "without the fault.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
