// A grid or a tile loop that a division rounds down leaves the last items out.
#include "analysis/detect/grid/GridFit.h"
#include "analysis/symbolic/IrTerms.h"

namespace cudalint {
namespace {

void findGridTail(unsigned axis, const GridFit& fit, std::vector<AnyFault>& found) {
  const Run& run = fit.trial.run;
  const Kernel& kernel = fit.kernel.described;
  const Cover& cover = *run.covers[axis];
  if (run.grid[axis] != cover.items / cover.divisor || cover.items % cover.divisor == 0 ||
      run.block[axis] == 1 || cover.divisor % run.block[axis] != 0 || hasAxis(kernel.gridDimAxes, axis))
    return;
  std::optional<AccessId> follower;
  for (AccessId id = 0; id < kernel.accesses.size(); ++id)
    if (fit.trial.seen->trace.reachedAccesses[id] && fit.followsItems(id, axis) &&
        (!follower || kernel.accesses[id].op != AccessOp::Load))
      follower = id;
  if (follower)
    found.emplace_back(DroppedTail{.kind = DroppedTail::Kind::GridRoundsDown,
                                   .site = SiteId::access(*follower),
                                   .axis = axis,
                                   .itemsName = cover.itemsName,
                                   .items = cover.items,
                                   .divisor = cover.divisor});
}

void findLoopTails(const GridFit& fit, std::vector<AnyFault>& found) {
  const KernelFacts& facts = fit.kernel.facts;
  IrTerms terms(facts, fit.launch.launch, fit.launch.slotTerms);
  TermEvaluator evaluate(fit.trial.scenario.values);
  for (const TileLoop& loop : facts.tileLoops) {
    const Term items = terms.of(loop.items);
    const Term divisor = terms.of(loop.divisor);
    if (items && divisor && fit.trial.seen->trace.branches[loop.test].takenSides != 0 &&
        evaluate(divisor) >= 2 && evaluate(items) % evaluate(divisor) != 0)
      found.emplace_back(DroppedTail{.kind = DroppedTail::Kind::LoopRoundsDown,
                                     .loop = loop.test,
                                     .site = SiteId::operation(loop.test),
                                     .itemsName = facts.lowered.slots[selectorOf(*loop.items)].name,
                                     .items = evaluate(items),
                                     .divisor = evaluate(divisor)});
  }
}

} // namespace

void findDroppedTails(const GridFit& fit, std::vector<AnyFault>& found) {
  for (unsigned axis = 0; axis < kAxes; ++axis)
    if (fit.trial.run.covers[axis] && fit.trial.run.covers[axis]->divisor > 1) findGridTail(axis, fit, found);
  findLoopTails(fit, found);
}

} // namespace cudalint
