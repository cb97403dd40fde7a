#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

bool isEarlyRound(const AnyFault& fault) {
  const auto* mismatch = std::get_if<BarrierMismatch>(&fault);
  return mismatch && mismatch->kind == BarrierMismatch::Kind::MetEarly &&
         mismatch->control == DataControl::None;
}

Verdict judge(const Case& atHand) {
  const Race* race = atHand.as<Race>();
  return Verdict::dropIf(race && race->first.thread.block == race->second.thread.block &&
                         race->flight == FlightState::Waited && !atHand.launch.isGuessed &&
                         llvm::any_of(atHand.trial.seen->sightings, isEarlyRound));
}

const RegisteredRule kRule({
    .name = "behind-early-round",
    .reason = "A block's threads race in a run where a named barrier counts too few of them, and that "
              "barrier is reported instead.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
