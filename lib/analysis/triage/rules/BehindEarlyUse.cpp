#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const auto* mismatch = atHand.as<BarrierMismatch>();
  return Verdict::dropIf(mismatch && mismatch->phase && atHand.followsOn([&](const Evidence& other) {
    const Race* race = other.as<Race>();
    return race &&
           (atHand.access(race->first.access).isImplicit || atHand.access(race->second.access).isImplicit ||
            (mismatch->kind == BarrierMismatch::Kind::TooManyArrivals &&
             race->flight == FlightState::Tracked));
  }));
}

const RegisteredRule kRule({
    .name = "behind-early-use",
    .reason =
        "An mbarrier loses count because a thread runs ahead of its initialisation or of a copy that it "
        "tracks, and that race is reported instead.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
