#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  using enum BarrierMismatch::Kind;
  const auto* mismatch = atHand.as<BarrierMismatch>();
  const bool isBlockStated = atHand.trial.run.block.count() == atHand.facts().lowered.maxThreads ||
                             atHand.launch.isolated.hint.block || atHand.facts().assumesOfLaunch;
  return Verdict::dropIf(mismatch && atHand.launch.isGuessed && !isBlockStated &&
                         llvm::is_contained({Deadlock, TooManyArrivals, NoWaiter, MetEarly}, mismatch->kind));
}

const RegisteredRule kRule({
    .name = "guessed-teams",
    .reason =
        "Whether the arrivals at a barrier add up depends on the exact size of the block, and neither a "
        "launch nor `__launch_bounds__` gives that.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
