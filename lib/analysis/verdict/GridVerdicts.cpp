// Faults of a grid that does not fit its data. Where a buffer's size is not visible, the data is as long as
// the numerator of the grid's division.
#include "analysis/sizes/IrTerms.h"
#include "analysis/verdict/Doubt.h"
#include "analysis/verdict/Verdicts.h"

namespace cudalint {
namespace {

bool hasAxis(unsigned axes, unsigned axis) { return (axes >> axis & 1) != 0; }

/// How many bytes an access moves on for each item of an axis' cover: zero if it does not follow the items,
/// and nothing if there is no second block to tell by.
std::optional<int64_t> bytesPerItem(AccessId access, unsigned axis, const Trial& trial) {
  Dim3 next{0, 0, 0};
  next[axis] = 1;
  const std::vector<Footprint>* first = trial.execution->footprintsOf({0, 0, 0});
  const std::vector<Footprint>* second = trial.execution->footprintsOf(next);
  if (!first || !second || (*first)[access].isEmpty() || (*second)[access].isEmpty()) return std::nullopt;
  const int64_t distance = (*second)[access].lowest - (*first)[access].lowest;
  const auto divisor = static_cast<int64_t>(trial.run.covers[axis]->divisor);
  return distance > 0 && distance % divisor == 0 ? distance / divisor : 0;
}

bool followsItems(AccessId access, unsigned axis, const Trial& trial, const Evidence& evidence) {
  const Origins& growth = evidence.facts.accesses[access].address.growth;
  if (!hasAxis(growth.blockAxes(), axis) || growth.threadAxes() == 0) return false;
  const std::optional<int64_t> stride = bytesPerItem(access, axis, trial);
  return stride ? *stride != 0
                : hasAxis(growth.globalIndexAxes(), axis) &&
                      trial.run.covers[axis]->divisor == trial.run.block[axis];
}

/// A product of sizes, such as heads times their width, is nearly always a multiple of a handful.
bool isLikelyToDivide(unsigned axis, const Trial& trial, const Evidence& evidence) {
  constexpr uint64_t kHandful = 8;
  const Term items = evidence.launchCase.covers[axis]->items.core();
  return items.op() == TermOp::Mul && items.symbols().size() > 1 &&
         kHandful % trial.run.covers[axis]->divisor == 0;
}

/// Whether the file's own launches divide their sizes by the block, and never round up.
bool prefersExactGrids(const HostModel& host) {
  bool divides = false;
  for (const Launch& launch : host.launches)
    for (const Term& size : launch.grid) {
      const std::optional<CoverTerms> cover = size ? coverOf(size, host.symbols) : std::nullopt;
      if (!cover) continue;
      const bool isQuotient = size.core().op() == TermOp::SDiv || size.core().op() == TermOp::UDiv;
      if (!isQuotient || !cover->items.core().sameAs(cover->numerator.core())) return false;
      divides = true;
    }
  return divides;
}

/// The furthest that an access gets in any block that was run.
std::pair<Dim3, Footprint> furthestOf(AccessId access, const Execution& execution) {
  std::pair<Dim3, Footprint> furthest;
  for (const auto& [block, footprints] : execution.footprints)
    if (footprints[access].highest > furthest.second.highest) furthest = {block, footprints[access]};
  return furthest;
}

/// `i <= n`, and a vector whose last lanes hang over the end.
void findImpliedOverrun(AccessId id, const Trial& trial, const Evidence& evidence, Faults& confirmed) {
  const Cover& cover = *trial.run.covers[0];
  const int64_t stride = bytesPerItem(id, 0, trial).value_or(0);
  const SymbolSet symbols = evidence.launchCase.symbolsOf(evidence.facts.accesses[id].limits);
  const auto isOpaque = [&](SymbolId symbol) {
    return evidence.host.symbols[symbol].origin == SymbolOrigin::Opaque;
  };
  if (stride == 0 || llvm::any_of(symbols, isOpaque)) return;
  const auto bytesPerThread = static_cast<int64_t>(stride * cover.divisor / trial.run.block.count());
  const int64_t start = (*trial.execution->footprintsOf({0, 0, 0}))[id].lowest;
  const auto [block, footprint] = furthestOf(id, *trial.execution);
  const int64_t end = static_cast<int64_t>(cover.items) * stride;
  const int64_t excess = footprint.highest + evidence.kernel.accesses[id].bytes - end;
  // A window of several accesses over an unseen buffer says nothing of its size.
  if (evidence.kernel.accesses[id].walksFar != evidence.kernel.accesses[id].walks || start < 0 ||
      start >= bytesPerThread || excess <= 0 || excess > bytesPerThread ||
      footprint.control != DataControl::None)
    return;
  Overrun overrun{.touch = {id, {block, trial.run.block.placeOf(footprint.highestThread)}},
                  .array = footprint.array,
                  .offset = footprint.highest,
                  .impliedBytes = end};
  overrun.assumption = "the buffer's size is not visible, and is taken from the grid's";
  confirmed.overruns.push_back(std::move(overrun));
}

bool takesUpTail(const Term& term, const CoverTerms& cover, bool mayBeQuotient) {
  bool found = false;
  term.forEachPart([&](const Term& part) {
    const bool isRest = part.op() == TermOp::SRem || part.op() == TermOp::URem || part.op() == TermOp::And;
    const bool isQuotient = mayBeQuotient && (part.op() == TermOp::SDiv || part.op() == TermOp::UDiv) &&
                            part.operands()[1].core().sameAs(cover.divisor.core());
    found |= (isRest || isQuotient) && part.operands()[0].core().sameAs(cover.numerator.core());
  });
  return found;
}

bool isTailHandledByHost(const CoverTerms& cover, const Evidence& evidence) {
  const auto mentions = [&](const Term& term) { return takesUpTail(term, cover, true); };
  const auto mentionsRest = [&](const Term& term) { return takesUpTail(term, cover, false); };
  for (const auto [index, launch] : llvm::enumerate(evidence.host.launches)) {
    const bool isOther = index != evidence.launchCase.index;
    if (llvm::any_of(launch.arguments,
                     [&](const ArgumentField& field) {
                       return mentions(field.value) || mentions(field.pointer.offset);
                     }) ||
        (isOther && (llvm::any_of(launch.block, mentionsRest) || llvm::any_of(launch.facts, mentionsRest))))
      return true;
  }
  return llvm::any_of(evidence.host.traces, [&](const HostTrace& trace) {
    return llvm::any_of(trace.events, [&](const HostEvent& event) {
      return mentions(event.target.offset) || mentions(event.bytes);
    });
  });
}

bool isTailHandledByKernel(const Trial& trial, const Evidence& evidence, AccessId follower) {
  const int64_t stride = bytesPerItem(follower, 0, trial).value_or(evidence.kernel.accesses[follower].bytes);
  const Footprint own = furthestOf(follower, *trial.execution).second;
  for (AccessId id = 0; id < evidence.kernel.accesses.size(); ++id) {
    const Footprint other = furthestOf(id, *trial.execution).second;
    const bool isAlike = !other.isEmpty() && other.array == own.array &&
                         evidence.kernel.accesses[id].op == evidence.kernel.accesses[follower].op;
    if (isAlike && other.highest >= static_cast<int64_t>(trial.run.covers[0]->items - 1) * stride)
      return true;
  }
  return false;
}

void findGridTail(unsigned axis, const Trial& trial, const Evidence& evidence, Faults& confirmed) {
  const Run& run = trial.run;
  const Cover& cover = *run.covers[axis];
  const CoverTerms& terms = *evidence.launchCase.covers[axis];
  if (run.grid[axis] != cover.items / cover.divisor || cover.items % cover.divisor == 0 ||
      run.block[axis] == 1 || cover.divisor % run.block[axis] != 0 ||
      hasAxis(evidence.kernel.gridDimAxes, axis))
    return;
  std::optional<AccessId> follower;
  for (AccessId id = 0; id < evidence.kernel.accesses.size(); ++id)
    if (trial.execution->reachedAccesses[id] && followsItems(id, axis, trial, evidence) &&
        (!follower || evidence.kernel.accesses[id].op != AccessOp::Load))
      follower = id;
  const bool isLine = run.grid.count() == run.grid.x && run.block.count() == run.block.x;
  if (!follower || (isLine && isTailHandledByKernel(trial, evidence, *follower)) ||
      isTailHandledByHost(terms, evidence))
    return;

  SymbolSet symbols = terms.items.symbols();
  terms.divisor.collectSymbols(symbols);
  // A guard shows that the kernel is meant for sizes that do not divide.
  const bool isGuarded = !hasAxis(evidence.kernel.accesses[*follower].unguardedAxes, axis);
  // Without one it is meant for exact grids, and sizes that come from afar are presumably made to fit.
  const bool comesFromAfar = llvm::any_of(symbols, [&](SymbolId id) {
    const SymbolOrigin origin = evidence.host.symbols[id].origin;
    return origin == SymbolOrigin::Opaque ||
           (origin == SymbolOrigin::Parameter &&
            (symbols.size() > 1 || !isLine || cover.divisor != run.block.x));
  });
  if (!isGuarded && comesFromAfar) return;
  DroppedTail tail{
      .axis = axis, .itemsName = cover.itemsName, .items = cover.items, .divisor = cover.divisor};
  tail.assumption = assumptionBehind(symbols, isGuarded, DataControl::None, trial, evidence);
  confirmed.droppedTails.push_back(std::move(tail));
}

void findLoopTails(const Trial& trial, const Evidence& evidence, Faults& confirmed) {
  const LaunchCase& launchCase = evidence.launchCase;
  IrTerms terms(evidence.facts, launchCase.launch, launchCase.slotTerms);
  TermEvaluator evaluate(trial.scenario.values);
  for (const TileLoop& loop : evidence.facts.tileLoops) {
    const Term items = terms.of(loop.items);
    const Term divisor = terms.of(loop.divisor);
    if (!items || !divisor || trial.execution->takenSides[loop.test] == 0 || evaluate(divisor) < 2 ||
        evaluate(items) % evaluate(divisor) == 0)
      continue;
    SymbolSet symbols = items.symbols();
    divisor.collectSymbols(symbols);
    const bool isGiven = llvm::all_of(
        symbols, [&](SymbolId id) { return evidence.host.symbols[id].origin == SymbolOrigin::Input; });
    const bool gridRoundsUp = llvm::any_of(llvm::seq(kAxes), [&](unsigned axis) {
      const std::optional<Cover>& cover = trial.run.covers[axis];
      return cover && launchCase.covers[axis]->items.core().sameAs(items.core()) &&
             trial.run.grid[axis] * cover->divisor > cover->items;
    });
    const bool isOneParameter = launchCase.index && symbols.size() == 1 &&
                                evidence.host.symbols[*symbols.begin()].origin == SymbolOrigin::Parameter;
    if (!isGiven && !isOneParameter && !gridRoundsUp && !loop.guardsElsewhere) continue;
    DroppedTail tail{.loop = loop.test,
                     .itemsName = evidence.facts.lowered.slots[selectorOf(*loop.items)].name,
                     .items = evaluate(items),
                     .divisor = evaluate(divisor)};
    tail.assumption = assumptionBehind(symbols, false, DataControl::None, trial, evidence);
    confirmed.droppedTails.push_back(std::move(tail));
  }
}

} // namespace

void findOvershoots(const Trial& trial, const Evidence& evidence, Faults& confirmed) {
  const Run& run = trial.run;
  const auto overshoots = [&](unsigned axis) {
    const std::optional<Cover>& cover = run.covers[axis];
    return cover && cover->divisor > 1 && run.grid[axis] * cover->divisor > cover->items &&
           (run.grid[axis] - 1) * cover->divisor <= cover->items;
  };
  for (const auto [id, access] : llvm::enumerate(evidence.kernel.accesses)) {
    const Footprint footprint = furthestOf(id, *trial.execution).second;
    if (footprint.isEmpty() || footprint.array == 0 || footprint.control == DataControl::Selective ||
        trial.execution->arrays[footprint.array].bytes || access.isBulk)
      continue;
    // Where a loop strides by the grid, what is indexed by the thread alone is sized by the grid too.
    const unsigned unguarded = access.unguardedAxes & access.blockAxes & ~evidence.facts.gridStrideAxes;
    if (unguarded == 0 && overshoots(0) && run.grid.count() == run.grid.x)
      findImpliedOverrun(id, trial, evidence, confirmed);
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      if (!hasAxis(unguarded, axis)) continue;
      Overshoot overshoot{.access = static_cast<AccessId>(id), .array = footprint.array, .axis = axis};
      if (!evidence.launchCase.index) {
        const bool isByThread = hasAxis(evidence.facts.accesses[id].address.growth.globalIndexAxes(), axis);
        if (!isByThread || evidence.facts.assumesOfParameters || evidence.facts.assumesOfLaunch ||
            evidence.launchCase.isGridGiven || prefersExactGrids(evidence.host))
          continue;
        overshoot.assumption = "no launch is in sight, so the grid is taken to be rounded up";
      } else if (overshoots(axis) && followsItems(id, axis, trial, evidence) &&
                 !isLikelyToDivide(axis, trial, evidence)) {
        overshoot.assumption = "the buffer's size is not visible, and is taken from the grid's";
      } else {
        continue;
      }
      confirmed.overshoots.push_back(std::move(overshoot));
    }
  }
}

void findDroppedTails(const Trial& trial, const Evidence& evidence, Faults& confirmed) {
  for (unsigned axis = 0; axis < kAxes; ++axis)
    if (trial.run.covers[axis] && trial.run.covers[axis]->divisor > 1)
      findGridTail(axis, trial, evidence, confirmed);
  const auto dividesDown = [&](unsigned axis) {
    const std::optional<Cover>& cover = trial.run.covers[axis];
    return cover && cover->divisor > 1 && cover->items % cover->divisor != 0 &&
           trial.run.grid[axis] == cover->items / cover->divisor;
  };
  if (llvm::none_of(llvm::seq(kAxes), dividesDown) && confirmed.droppedTails.empty() &&
      confirmed.overruns.empty())
    findUnreachedGuards(trial, evidence, confirmed);
  findLoopTails(trial, evidence, confirmed);
}

} // namespace cudalint
