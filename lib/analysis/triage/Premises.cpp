#include "analysis/triage/Premises.h"

#include "analysis/symbolic/IrTerms.h"

namespace cudalint {
namespace {

using Kind = Premise::Kind;

/// The open values that a fault depends on; and whether it shows for any that a caller is likely to pass.
struct Footing {
  SymbolSet symbols;
  bool isGeneral = false;
  bool restsOnData = false;
};

Footing footingOf(const Race& race, const Case& atHand) {
  const LaunchCase& launch = atHand.launch;
  if (race.kind == Race::Kind::KeyedUpdate) return {.isGeneral = true};
  const AccessFacts& first = atHand.known(race.first.access);
  const AccessFacts& second = atHand.known(race.second.access);
  const Origins addressing = first.limits | second.limits;
  Footing footing{launch.symbolsOf(addressing), atHand.showsWithRoundSizes(),
                  race.first.hasTaintedAddress || race.second.hasTaintedAddress};
  // Which threads there are matters too, unless the launch only had to be large enough.
  if (!footing.isGeneral) footing.symbols.merge(launch.symbolsOf(first.control.all | second.control.all));
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    if (race.first.thread.thread[axis] != race.second.thread.thread[axis])
      launch.launch.block[axis].collectSymbols(footing.symbols);
    if (race.first.thread.block[axis] != race.second.thread.block[axis])
      launch.launch.grid[axis].collectSymbols(footing.symbols);
  }
  // A grid that is sized by the device has many blocks on any of them.
  const SymbolSet ofArguments = launch.symbolsOf(addressing.slots());
  std::erase_if(footing.symbols, [&](SymbolId id) {
    return atHand.symbol(id).usual && atHand.roleOf(id) == SymbolRole::Size && !ofArguments.contains(id);
  });
  return footing;
}

Footing footingOf(const Overrun& overrun, const Case& atHand) {
  if (overrun.hasInferredLength()) return {.isGeneral = true};
  const Array& array = atHand.array(overrun.array);
  // Where the launcher itself allocates by its parameter, the overrun is of its own making.
  Footing footing{atHand.symbolsLimiting(overrun.event.access), atHand.showsWithRoundSizes() || array.buffer,
                  overrun.event.hasTaintedAddress};
  atHand.sizeOf(array).collectSymbols(footing.symbols);
  return footing;
}

Footing footingOf(const Overshoot&, const Case&) { return {.isGeneral = true}; }

Footing footingOf(const EmptyRow&, const Case&) { return {.isGeneral = true}; }

Footing footingOf(const UnwrittenRead& read, const Case& atHand) {
  const AccessFacts& access = atHand.known(read.event.access);
  Footing footing{atHand.launch.symbolsOf(access.limits | access.control.all), atHand.showsWithRoundSizes()};
  footing.symbols.merge(atHand.symbolsOfBlock());
  // Sizes that decide which part is filled, and that the grid does not follow, are a caller's to get right.
  SymbolSet ofGrid;
  for (const Term& size : atHand.launch.launch.grid)
    size.collectSymbols(ofGrid);
  for (const AccessId store : atHand.storesBeside(read.event.access)) {
    const AccessFacts& filling = atHand.known(store);
    for (const SymbolId id : atHand.launch.symbolsOf((filling.limits | filling.control.all).slots()))
      if (!ofGrid.contains(id) && footing.symbols.insert(id).second) footing.isGeneral = false;
  }
  return footing;
}

Footing footingOf(const MissedSync& missed, const Case& atHand) {
  const Dependence control =
      atHand.facts().dependences.controlOf(atHand.facts().operations[missed.operation]->getParent());
  Footing footing{atHand.launch.symbolsOf(control.all | control.loopBounds), atHand.showsWithRoundSizes()};
  footing.symbols.merge(atHand.symbolsOfBlock());
  return footing;
}

Footing footingOf(const BarrierMismatch& mismatch, const Case& atHand) {
  Footing footing{atHand.symbolsOfBlock(), atHand.showsWithRoundSizes()};
  // Any of the barrier's users may be the one that is out of step.
  for (const llvm::Instruction* operation : atHand.facts().operations) {
    if (!countsPhases(*operation) && operation != atHand.facts().operations[mismatch.operation]) continue;
    Dependence sources = atHand.facts().dependences.controlOf(operation->getParent());
    for (const llvm::Value* operand : operation->operand_values())
      sources |= atHand.facts().dependences.of(operand);
    footing.symbols.merge(atHand.launch.symbolsOf(sources.all | sources.loopBounds));
  }
  return footing;
}

Footing footingOf(const Misalignment& fault, const Case& atHand) {
  return {atHand.launch.symbolsOf(atHand.known(fault.event.access).address.all),
          atHand.showsWithRoundSizes()};
}

Footing footingOf(const Overflow& overflow, const Case& atHand) {
  if (atHand.trial.scenario.kind == Scenario::Kind::Huge) return {.isGeneral = true};
  const Dependence operands = atHand.facts().dependences.of(atHand.facts().operations[overflow.operation]);
  SymbolSet symbols = atHand.launch.symbolsOf(operands.all | operands.loopBounds);
  std::erase_if(symbols, [&](SymbolId id) { return atHand.symbol(id).hasStatedRange; });
  return {symbols, true};
}

Footing footingOf(const DroppedTail& tail, const Case& atHand) {
  const LaunchCase& launch = atHand.launch;
  Footing footing;
  if (tail.kind == DroppedTail::Kind::GridRoundsDown) {
    launch.covers[tail.axis]->items.collectSymbols(footing.symbols);
    launch.covers[tail.axis]->divisor.collectSymbols(footing.symbols);
    // A guard shows that the kernel is meant for sizes that do not divide.
    footing.isGeneral = (atHand.access(tail.site.index).unguardedAxes >> tail.axis & 1) == 0;
  } else if (tail.kind == DroppedTail::Kind::LoopRoundsDown) {
    const TileLoop& loop = *std::ranges::find(atHand.facts().tileLoops, *tail.loop, &TileLoop::test);
    IrTerms terms(atHand.facts(), launch.launch, launch.slotTerms);
    terms.of(loop.items).collectSymbols(footing.symbols);
    terms.of(loop.divisor).collectSymbols(footing.symbols);
  } else if (tail.kind == DroppedTail::Kind::ShortGrid) {
    footing.symbols = launch.launch.grid[tail.axis].symbols();
  }
  return footing;
}

/// What the run chose for the symbols, if the source does not allow it outright.
std::optional<Premise> premiseOnValues(const Footing& footing, const Case& atHand) {
  const auto withOrigin = [&](SymbolOrigin origin) {
    SymbolSet found;
    llvm::copy_if(footing.symbols, std::inserter(found, found.end()),
                  [&](SymbolId id) { return atHand.symbol(id).origin == origin; });
    return found;
  };
  const auto valuesOf = [&](const SymbolSet& some) {
    return describeValues(some, atHand.trial.scenario.values, atHand.launch.symbols);
  };
  if (const SymbolSet opaque = withOrigin(SymbolOrigin::Opaque); !opaque.empty())
    return Premise{Kind::OpaqueValue, "it assumes " +
                                          (valuesOf(opaque).empty() ? "values" : valuesOf(opaque)) +
                                          ", from code that could not be followed"};
  if (llvm::any_of(footing.symbols, [&](SymbolId id) {
        const auto role = atHand.launch.roles.find(id);
        return role != atHand.launch.roles.end() && role->second == SymbolRole::BlockShape &&
               !atHand.symbol(id).usual;
      }))
    return Premise{Kind::ChosenBlock, "it assumes blocks of " + atHand.trial.run.block.str()};
  if (const SymbolSet parameters = withOrigin(SymbolOrigin::Parameter);
      !parameters.empty() && (parameters.size() > 1 || !footing.isGeneral))
    return Premise{Kind::ChosenSize, "it assumes that a caller passes " + valuesOf(parameters)};
  return std::nullopt;
}

/// A path that was solved for rests on all that was changed to take it, whether or not the access depends on
/// it.
std::optional<Premise> premiseOnPath(const Case& atHand) {
  const Scenario& scenario = atHand.trial.scenario;
  const auto nameOf = [&](unsigned slot) { return "'" + atHand.facts().lowered.slots[slot].name + "'"; };
  if (!scenario.nullPointers.empty())
    return Premise{Kind::ChosenSize,
                   "it assumes that " + nameOf(*scenario.nullPointers.begin()) + " can be null"};
  for (const auto& [slot, skew] : scenario.skews)
    if (skew != 0) return Premise{Kind::ChosenSize, "it assumes that " + nameOf(slot) + " can be unaligned"};
  // The kernel has a branch for it, so one parameter alone is meant to get there.
  const auto withOrigin = [&](SymbolOrigin origin) {
    return llvm::count_if(scenario.moved, [&](SymbolId id) { return atHand.symbol(id).origin == origin; });
  };
  if (withOrigin(SymbolOrigin::Opaque) == 0 && withOrigin(SymbolOrigin::Parameter) <= 1) return std::nullopt;
  const std::string values = describeValues(scenario.moved, scenario.values, atHand.launch.symbols);
  return Premise{Kind::ChosenSize,
                 "it takes a path that needs " + (values.empty() ? "other arguments" : values)};
}

} // namespace

Premises premisesOf(const Case& atHand, Premises added) {
  const AnyFault& fault = atHand.evidence.fault;
  Premises premises = std::move(added);
  llvm::append_range(premises, std::visit([](const auto& each) { return each.premises; }, fault));
  const auto has = [&](Kind kind) {
    return std::ranges::find(premises, kind, &Premise::kind) != premises.end();
  };
  const Run& run = atHand.trial.run;
  if (atHand.launch.isGuessed && !has(Kind::GuessedLaunch))
    premises.push_back({Kind::GuessedLaunch, "no launch is in sight, so blocks of " + run.block.str() +
                                                 " in a grid of " + run.grid.str() + " are assumed"});
  const Footing footing = std::visit([&](const auto& each) { return footingOf(each, atHand); }, fault);
  if ((footing.restsOnData || controlOf(fault) != DataControl::None) && !has(Kind::ChosenData))
    premises.push_back({Kind::ChosenData, "it takes data that sends threads this way"});
  if (atHand.launch.isGuessed) return premises;

  std::optional<Premise> onValues = has(Kind::ChosenSize) ? std::nullopt : premiseOnValues(footing, atHand);
  if (!onValues && premises.empty()) onValues = premiseOnPath(atHand);
  if (onValues) premises.push_back(std::move(*onValues));
  if (atHand.launch.launch.isUncertain)
    premises.push_back(
        {Kind::UnfollowedCode, "some host code on the way to the launch could not be followed"});
  return premises;
}

} // namespace cudalint
