#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  return Verdict::dropIf((atHand.as<Race>() || atHand.as<UnwrittenRead>() || atHand.as<BarrierMismatch>()) &&
                         atHand.followsOn([](const Evidence& other) {
                           return other.as<MissedSync>() && other.as<MissedSync>()->isBarrier;
                         }));
}

const RegisteredRule kRule({
    .name = "behind-missed-barrier",
    .reason = "Races and unwritten reads in a run whose threads miss a barrier are that barrier's doing, and "
              "it is reported instead.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
