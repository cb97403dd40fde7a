// A grid that is rounded up has threads past the data. A test of the index is not trusted to stop them: the
// last block must be seen to reach less far than a full one.
#include "analysis/detect/grid/GridFit.h"

namespace cudalint {
namespace {

Premises lengthFromGrid() {
  return {{Premise::Kind::InferredLength, "the buffer's size is not visible, and is taken from the grid's"}};
}

bool overshoots(const Run& run, unsigned axis) {
  const std::optional<Cover>& cover = run.covers[axis];
  return cover && cover->divisor > 1 && run.grid[axis] * cover->divisor > cover->items &&
         (run.grid[axis] - 1) * cover->divisor <= cover->items;
}

/// Whether the last block along an axis reaches as far as a full one would; nothing if that was not seen.
std::optional<bool> lastBlockGoesAllTheWay(AccessId id, unsigned axis, const GridFit& fit) {
  const Run& run = fit.trial.run;
  Dim3 place{0, 0, 0};
  place[axis] = run.grid[axis] - 1;
  const Footprint first = fit.trial.seen->footprints.of(id, {0, 0, 0});
  const Footprint last = fit.trial.seen->footprints.of(id, place);
  if (place[axis] == 0 || first.isEmpty() || !llvm::is_contained(fit.trial.seen->trace.blocks, place))
    return std::nullopt;
  return !last.isEmpty() && last.highest - last.lowest >= first.highest - first.lowest;
}

/// Whether one block reaches all of its items, as opposed to one element of its own.
bool spansItems(AccessId id, unsigned axis, const GridFit& fit) {
  const int64_t stride = fit.bytesPerItem(id, axis).value_or(0);
  const auto items = static_cast<int64_t>(fit.trial.run.covers[axis]->divisor);
  // The first block may treat its first item apart.
  const Footprint second = fit.trial.seen->footprints.along(id, axis, 1);
  const int64_t extent = second.isEmpty() ? 0 : second.highest - second.lowest;
  return stride != 0 && extent >= (items - 1) * stride &&
         (extent < items * stride ||
          hasAxis(fit.kernel.facts.accesses[id].address.growth.globalIndexAxes(), axis));
}

/// `i <= n`, and a vector whose last lanes hang over the end.
void findImpliedOverrun(AccessId id, const GridFit& fit, std::vector<AnyFault>& found) {
  const Run& run = fit.trial.run;
  const Access& access = fit.kernel.described.accesses[id];
  const Cover& cover = *run.covers[0];
  const int64_t stride = fit.bytesPerItem(id, 0).value_or(0);
  if (stride == 0) return;
  const auto bytesPerThread = static_cast<int64_t>(stride * cover.divisor / run.block.count());
  const int64_t start = fit.trial.seen->footprints.of(id, {0, 0, 0}).lowest;
  const auto [block, footprint] = fit.trial.seen->footprints.furthestOf(id);
  const int64_t end = static_cast<int64_t>(cover.items) * stride;
  const int64_t excess = footprint.highest + access.bytes - end;
  // A window of several accesses over an unseen buffer says nothing of its size.
  if (access.walksFar != access.walks || start < 0 || start >= bytesPerThread || excess <= 0 ||
      excess > bytesPerThread)
    return;
  found.emplace_back(
      Overrun{.event = {id, {block, run.block.placeOf(footprint.highestThread)}, footprint.control},
              .array = footprint.array,
              .offset = footprint.highest,
              .impliedBytes = end,
              .premises = lengthFromGrid()});
}

/// No division sizes the grid, since it is guessed, or comes with the block from outside.
bool isGridOutOfSight(unsigned axis, const GridFit& fit) {
  const LaunchCase& launch = fit.launch;
  const auto comesFromCaller = [&](const Term& size) {
    return size.core().op() == TermOp::Symbol &&
           launch.symbols[size.core().symbolId()].origin != SymbolOrigin::Opaque &&
           !launch.symbols[size.core().symbolId()].usual;
  };
  // `<<<rows, columns>>>` is exact; it takes a size of its own to say that the data has another shape.
  const auto isOtherSize = [&](const auto& slot) {
    const Term& term = launch.slotTerms[slot.index()];
    return slot.value().kind == Slot::Kind::Integer && slot.value().bits >= 32 &&
           (!term ||
            (!term.value() && llvm::none_of(llvm::concat<const Term>(launch.launch.grid, launch.launch.block),
                                            [&](const Term& size) {
                                              return std::ranges::includes(term.symbols(), size.symbols()) &&
                                                     !size.value();
                                            })));
  };
  return launch.isGuessed
             ? !launch.isolated.hint.grid && !launch.isolated.replacesLaunch
             : comesFromCaller(launch.launch.grid[axis]) && comesFromCaller(launch.launch.block[axis]) &&
                   llvm::any_of(llvm::enumerate(fit.kernel.facts.lowered.slots), isOtherSize);
}

/// A size that has nothing to do with the grid's tells as little as none.
bool hasTellingSize(const Array& array, const LaunchCase& launch) {
  if (!array.bytes || !array.buffer) return array.bytes.has_value();
  SymbolSet ofGrid;
  for (const Term& size : launch.launch.grid)
    size.collectSymbols(ofGrid);
  const SymbolSet sizing = launch.isolated.buffers[*array.buffer].bytes.symbols();
  return sizing.empty() || llvm::any_of(sizing, [&](SymbolId id) { return ofGrid.contains(id); });
}

void findAlong(unsigned axis, Overshoot overshoot, bool isUnguarded, const GridFit& fit,
               std::vector<AnyFault>& found) {
  const AccessId id = overshoot.access;
  const AccessFacts& known = fit.kernel.facts.accesses[id];
  overshoot.axis = axis;
  if (isGridOutOfSight(axis, fit)) {
    if (!isUnguarded || !hasAxis(known.address.growth.globalIndexAxes(), axis)) return;
    // The first thread of a block has an item in any grid that is rounded up.
    const Footprint furthest = fit.trial.seen->footprints.furthestOf(id).second;
    if (furthest.highestThread == 0 && furthest.lowest == furthest.highest &&
        hasAxis(known.control.all.threadAxes(), axis))
      return;
    overshoot.premises = {
        {Premise::Kind::GuessedLaunch,
         std::string(fit.launch.isGuessed ? "no launch is in sight" : "the grid comes from outside") +
             ", so the grid is taken to be rounded up"}};
  } else {
    if (!overshoots(fit.trial.run, axis)) return;
    const std::optional<bool> goesAllTheWay = lastBlockGoesAllTheWay(id, axis, fit);
    if (isUnguarded ? goesAllTheWay == false || !fit.followsItems(id, axis)
                    : goesAllTheWay != true || !spansItems(id, axis, fit))
      return;
    overshoot.hasIdleGuard = hasAxis(known.control.growth.blockAxes(), axis);
    overshoot.premises = lengthFromGrid();
  }
  found.emplace_back(std::move(overshoot));
}

} // namespace

void findOvershoots(const GridFit& fit, std::vector<AnyFault>& found) {
  const Run& run = fit.trial.run;
  const KernelFacts& facts = fit.kernel.facts;
  for (const auto [id, access] : llvm::enumerate(fit.kernel.described.accesses)) {
    const Footprint footprint = fit.trial.seen->footprints.furthestOf(id).second;
    if (footprint.isEmpty() || footprint.array == 0 || access.isBulk) continue;
    const Array& array = fit.trial.seen->trace.arrays[footprint.array];
    if (hasTellingSize(array, fit.launch)) continue;
    // Where a loop strides by the grid, what is indexed by the thread alone is sized by the grid too.
    const unsigned unguarded = access.unguardedAxes & access.blockAxes & ~facts.gridStrideAxes;
    const unsigned doubtful = unguarded | (facts.accesses[id].looselyGuardedAxes & ~facts.gridStrideAxes);
    const size_t before = found.size();
    for (unsigned axis = 0; axis < kAxes; ++axis)
      if (hasAxis(doubtful, axis))
        findAlong(
            axis,
            {.access = static_cast<AccessId>(id), .array = footprint.array, .control = footprint.control},
            hasAxis(unguarded, axis), fit, found);
    if (found.size() == before && !array.bytes && unguarded == 0 && overshoots(run, 0) &&
        run.grid.count() == run.grid.x)
      findImpliedOverrun(id, fit, found);
  }
}

} // namespace cudalint
