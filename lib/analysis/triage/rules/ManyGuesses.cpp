#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  constexpr size_t kMostGuesses = 4;
  const Race* race = atHand.observedRace();
  if (!race || !atHand.launch.isGuessed) return Verdict::keep();
  const AccessFacts& first = atHand.known(race->first.access);
  const AccessFacts& second = atHand.known(race->second.access);
  // In shared memory, what only decides whether the accesses run is no guess about where they land.
  const bool isShared = atHand.array(race->array).space == MemorySpace::Shared;
  const Origins guessed =
      first.limits | second.limits | (isShared ? Origins() : first.control.all | second.control.all);
  return Verdict::dropIf(atHand.launch.symbolsOf(guessed.slots()).size() > kMostGuesses);
}

const RegisteredRule kRule({
    .name = "many-guesses",
    .reason = "With no launch to tie them together, a race that rests on more than four parameters at once "
              "is more guess than evidence.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
