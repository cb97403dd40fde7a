#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

bool reachesBoth(const Race& race, const Trial& other) {
  return other.seen->trace.reachedAccesses[race.first.access] &&
         other.seen->trace.reachedAccesses[race.second.access];
}

/// A run in which a loop with a barrier had one turn says nothing of a race from one turn to the next.
bool repeatsAsOften(const Race& race, const Trial& other, const Case& atHand) {
  return llvm::all_of(llvm::enumerate(atHand.facts().loops), [&](const auto& entry) {
    const auto& [loop, known] = entry.value();
    return !known.synchronizes || !loop->contains(atHand.known(race.first.access).instruction) ||
           !loop->contains(atHand.known(race.second.access).instruction) ||
           other.seen->trace.repeats[entry.index()] >=
               std::min(2U, atHand.trial.seen->trace.repeats[entry.index()]);
  });
}

bool shows(const Race& race, const Trial& other) {
  return llvm::any_of(other.seen->sightings, [&](const AnyFault& each) {
    return keyOf(each) == keyOf(race) && std::get<Race>(each).kind == race.kind;
  });
}

Verdict judge(const Case& atHand) {
  const Race* race = atHand.observedRace();
  if (!race) return Verdict::keep();
  // Whether a run shows it then depends on where the made-up index lands.
  if (race->first.hasTaintedAddress != race->second.hasTaintedAddress &&
      race->first.thread.block == race->second.thread.block &&
      atHand.array(race->array).space == MemorySpace::Global)
    return Verdict::keep();
  const AccessFacts& first = atHand.known(race->first.access);
  const AccessFacts& second = atHand.known(race->second.access);
  const SymbolSet symbols = atHand.launch.symbolsOf(first.limits | second.limits);
  const SymbolSet inAddresses = atHand.launch.symbolsOf(first.address.all | first.address.loopBounds |
                                                        second.address.all | second.address.loopBounds);
  const auto isDoubtful = [&](SymbolId id) {
    const SymbolRole role = atHand.roleOf(id);
    const bool isFree = atHand.symbol(id).origin != SymbolOrigin::Input || role != SymbolRole::Size;
    return role > SymbolRole::Flag && role != SymbolRole::BlockShape && isFree && !atHand.symbol(id).usual;
  };
  const bool isShared = atHand.array(race->array).space == MemorySpace::Shared;
  if (llvm::none_of(isShared ? inAddresses : symbols, isDoubtful)) return Verdict::keep();

  using enum Scenario::Kind;
  // No other run takes this path, so only a race with little to doubt stands.
  if (atHand.trial.scenario.kind == Beyond || atHand.trial.scenario.kind == Steered) {
    const SymbolSet placing =
        isShared ? atHand.launch.symbolsOf(first.address.all | second.address.all) : symbols;
    return Verdict::dropIf(
        llvm::count_if(placing, [&](SymbolId id) { return atHand.roleOf(id) > SymbolRole::Flag; }) > 1);
  }
  // The one size that the grid is made from is no stride: the threads to spare are the point of it.
  const bool isGridSize = symbols.size() == 1 &&
                          atHand.symbol(*symbols.begin()).origin != SymbolOrigin::Opaque &&
                          atHand.launch.covers[0] && atHand.launch.covers[0]->items.symbols() == symbols;
  return Verdict::dropIf(llvm::any_of(atHand.trials, [&](const Trial& other) {
    const Scenario::Kind kind = other.scenario.kind;
    const bool counts = kind == Ragged || (!isGridSize && (kind == Aligned || kind == Unequal));
    return counts && other.seen &&
           ((kind == Aligned && controlOf(*race) == DataControl::None) || reachesBoth(*race, other)) &&
           repeatsAsOften(*race, other, atHand) && !shows(*race, other);
  }));
}

const RegisteredRule kRule({
    .name = "caller-strides",
    .reason = "Sizes and strides that callers choose get the benefit of the doubt: `out[row * ld + col]` is "
              "no race just because `ld` might be small. The race must show in every run that got as far.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
