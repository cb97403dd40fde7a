#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const DroppedTail* tail = atHand.as<DroppedTail>();
  if (!tail || tail->kind != DroppedTail::Kind::ShortGrid) return Verdict::keep();
  const bool startsInside =
      llvm::any_of(atHand.launch.slotPointers, [](const std::optional<BufferPointer>& pointer) {
        return pointer && pointer->buffer && pointer->offset.value() != 0;
      });
  // A grid that is sized for just the items up to the bound is no slice of them.
  const std::optional<Cover>& cover = atHand.trial.run.covers[tail->axis];
  const Origins tested = atHand.facts().dependences.of(atHand.facts().operations[tail->site.index]).all;
  const bool hasOffset = llvm::count_if(llvm::seq<unsigned>(atHand.launch.slotTerms.size()),
                                        [&](unsigned slot) { return tested.hasSlot(slot); }) > 1;
  return Verdict::dropIf((startsInside || hasOffset) && (!cover || cover->items != tail->items));
}

const RegisteredRule kRule({
    .name = "launch-on-a-slice",
    .reason = "A launch that starts inside a buffer, or at an index that is passed to it, may be one of "
              "several, each given the length of the whole.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
