#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const DroppedTail* tail = atHand.as<DroppedTail>();
  return Verdict::dropIf(tail && tail->kind == DroppedTail::Kind::GridRoundsDown &&
                         atHand.launch.isolated.hostTakesTail[tail->axis]);
}

const RegisteredRule kRule({
    .name = "tail-handled-by-host",
    .reason = "The host uses the same quotient or its remainder elsewhere, presumably for the items that the "
              "grid leaves over.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
