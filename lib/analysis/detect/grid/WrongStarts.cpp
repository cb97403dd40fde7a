// A loop that steps by the whole grid visits every item only if no two threads start on the same one.
#include "analysis/detect/grid/GridFit.h"
#include "analysis/scenarios/Questions.h"

namespace cudalint {
namespace {

/// How many of each step's items the threads start on, if the step is the grid's and the starts overlap.
std::optional<uint64_t> distinctStartsOf(const llvm::PHINode& counter, const GridFit& fit) {
  const Run& run = fit.trial.run;
  Summaries summaries = summariesOf(fit.kernel.facts, fit.launch);
  const Term value = summaries.of(&counter);
  const Term step = summaries.stepOf(counter);
  if (!value || !step) return std::nullopt;
  const auto valueIn = [&](const Term& term, uint64_t block, uint64_t thread) {
    return TermEvaluator(summaries.valuesIn({{block, 0, 0}, {thread, 0, 0}}, fit.trial.scenario.values))
        .signedValue(term);
  };
  const auto threads = static_cast<int64_t>(run.block.x);
  const auto blocks = static_cast<int64_t>(run.grid.x);
  const int64_t first = valueIn(value, 0, 0);
  const int64_t perThread = valueIn(value, 0, 1) - first;
  const int64_t perBlock = valueIn(value, 1, 0) - first;
  const int64_t span = valueIn(value, blocks - 1, threads - 1) - first;
  if (perThread <= 0 || perBlock <= 0 || perBlock >= threads * perThread ||
      valueIn(step, 0, 0) != blocks * threads * perThread ||
      span != (blocks - 1) * perBlock + (threads - 1) * perThread)
    return std::nullopt;
  return span / perThread + 1;
}

} // namespace

void findWrongStarts(const GridFit& fit, std::vector<AnyFault>& found) {
  const KernelFacts& facts = fit.kernel.facts;
  const Run& run = fit.trial.run;
  if (!hasAxis(facts.gridStrideAxes, 0) || run.grid.x < 2 || run.block.x < 2 ||
      run.block.count() != run.block.x)
    return;
  for (const auto& [loop, known] : facts.loops) {
    const llvm::BranchInst* test = conditionalBranchOf(*loop->getHeader());
    if (!test || fit.trial.seen->trace.branches[facts.ids.lookup(test)].takenSides == 0) continue;
    for (const llvm::PHINode* counter : known.counters) {
      const Origins origins = facts.dependences.of(counter).all;
      if (!hasAxis(origins.axesOf(SpecialRegister::GridDim), 0) ||
          !hasAxis(origins.axesOf(SpecialRegister::BlockDim), 0) || origins.hasData())
        continue;
      if (const std::optional<uint64_t> starts = distinctStartsOf(*counter, fit))
        found.emplace_back(DroppedTail{
            .kind = DroppedTail::Kind::WrongStart,
            .loop = facts.ids.lookup(test),
            .site = SiteId::operation(facts.ids.lookup(test)),
            .items = run.grid.x * run.block.x,
            .covered = *starts,
            .premises = {{Premise::Kind::AssumedIntent, "it takes the loop to be meant for every item"}}});
    }
  }
}

} // namespace cudalint
