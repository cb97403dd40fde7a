#include "analysis/detect/grid/GridFit.h"
#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const DroppedTail* tail = atHand.as<DroppedTail>();
  const Run& run = atHand.trial.run;
  if (!tail || tail->kind != DroppedTail::Kind::GridRoundsDown || run.grid.count() != run.grid.x ||
      run.block.count() != run.block.x)
    return Verdict::keep();
  const AccessId follower = tail->site.index;
  const Footprints& footprints = atHand.trial.seen->footprints;
  const int64_t stride = GridFit{atHand.prepared, atHand.launch, atHand.trial}
                             .bytesPerItem(follower, 0)
                             .value_or(atHand.access(follower).bytes);
  const unsigned array = footprints.furthestOf(follower).second.array;
  return Verdict::dropIf(llvm::any_of(llvm::seq<AccessId>(atHand.facts().accesses.size()), [&](AccessId id) {
    const Footprint other = footprints.furthestOf(id).second;
    return !other.isEmpty() && other.array == array && atHand.access(id).op == atHand.access(follower).op &&
           other.highest >= static_cast<int64_t>(tail->items - 1) * stride;
  }));
}

const RegisteredRule kRule({
    .name = "tail-handled-by-kernel",
    .reason = "Another access of the kernel gets to the last item of the same array.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
