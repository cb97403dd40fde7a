#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

bool repeatsWholeLoop(const Race& race, const Case& atHand) {
  const Access& access = atHand.access(race.second.access);
  const AccessFacts& known = atHand.known(race.second.access);
  if (race.first.access != race.second.access || access.space != MemorySpace::Global || !access.walksFar ||
      known.storesConstant || access.blockAxes != 0)
    return false;
  const bool valueVaries =
      atHand.facts().dependences.of(known.instruction->getOperand(0)).all.variesByThread();
  return race.first.thread.block != race.second.thread.block || (access.threadAxes == 0 && !valueVaries);
}

Verdict judge(const Case& atHand) {
  const Race* race = atHand.as<Race>();
  if (!race || race->kind != Race::Kind::Repetition) return Verdict::keep();
  return repeatsWholeLoop(*race, atHand)
             ? Verdict::demote(Premise::Kind::AssumedIntent,
                               "all store the same value, so that only time is lost")
         : atHand.known(race->second.access).storesConstant &&
                 atHand.known(race->second.access).address.all.threadAxes() == 0
             ? Verdict::benignIf(true, BenignRace::Idiom::EqualFlagStores)
             : Verdict::dropIf(true);
}

const RegisteredRule kRule({
    .name = "equal-stores",
    .reason = "Threads that store the same value do each other no harm. Whole loops of such stores are a "
              "warning, since the work was never shared out; those to a flag go to `benign-race`.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
