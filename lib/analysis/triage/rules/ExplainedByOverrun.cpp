#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const DroppedTail* tail = atHand.as<DroppedTail>();
  return Verdict::dropIf(
      tail && tail->kind == DroppedTail::Kind::ShortGrid &&
      atHand.followsOn([](const Evidence& other) { return other.as<Overrun>() != nullptr; }));
}

const RegisteredRule kRule({
    .name = "explained-by-overrun",
    .reason = "A grid that falls short in a run that also leaves an array has one wrong size behind both, "
              "and the overrun is reported instead.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
