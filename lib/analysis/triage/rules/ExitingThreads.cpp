#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const MissedSync* missed = atHand.as<MissedSync>();
  if (!missed || missed->kind != MissedSync::Kind::LeavesEarly) return Verdict::keep();
  return missed->isBarrier
             ? Verdict::dropIf(true)
             : Verdict::demote(Premise::Kind::AssumedIntent,
                               "the absent lanes leave the kernel later, which current GPUs wait for");
}

const RegisteredRule kRule({
    .name = "exiting-threads",
    .reason = "Threads that write their result and leave the kernel hold up no barrier. A warp function "
              "whose mask names them is a warning.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
