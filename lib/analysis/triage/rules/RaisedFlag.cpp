#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const Race* race = atHand.observedRace();
  if (!race || race->kind != Race::Kind::Conflict || atHand.array(race->array).space == MemorySpace::Shared ||
      controlOf(atHand.evidence.fault) < DataControl::Open)
    return Verdict::keep();
  const auto raises = [&](const MemoryEvent& writer, const MemoryEvent& other) {
    return atHand.known(writer.access).storesConstant && atHand.access(other.access).op != AccessOp::Store;
  };
  return Verdict::benignIf(raises(race->first, race->second) || raises(race->second, race->first),
                           BenignRace::Idiom::EarlyFlagRead);
}

const RegisteredRule kRule({
    .name = "raised-flag",
    .reason = "A flag in global memory that threads raise when their data says so may be read early by "
              "others, which goes to `benign-race`. A store of another value to it still races.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
