#include "analysis/Accounting.h"

#include "analysis/detect/grid/GridFit.h"

namespace cudalint {
namespace {

bool isSizedIn(const Trial& trial, AccessId id, const PreparedKernel& kernel, const LaunchCase& launch) {
  const Trace& trace = trial.seen->trace;
  if (!trace.reachedAccesses[id] || kernel.facts.accesses[id].address.all.hasThreadData()) return false;
  const GridFit fit{kernel, launch, trial};
  return trace.arrays[trace.lastArrays[id]].bytes || kernel.facts.accesses[id].isBounded ||
         llvm::any_of(llvm::seq(kAxes), [&](unsigned axis) { return fit.followsItems(id, axis); });
}

/// Whether all that a run reached after it cut a loop short was checked for races, before that or in another.
bool isOrderedElsewhere(const Trace& trace, const Examiner& examiner, const PreparedKernel& kernel) {
  return trace.hasCutPhases && llvm::all_of(llvm::seq(trace.reachedAccesses.size()), [&](size_t id) {
           return !trace.reachedAccesses[id] || kernel.described.accesses[id].isImplicit ||
                  llvm::any_of(examiner.trials(), [&](const Trial& trial) {
                    return trial.seeksFaults() && trial.seen->trace.orderedAccesses[id];
                  });
         });
}

void listUnknownLengths(const Examiner& examiner, const PreparedKernel& kernel, Ledger& ledger) {
  std::set<std::string> told;
  for (const auto [id, covered] : llvm::enumerate(ledger.accesses)) {
    if (!covered.hasRun || covered.isSized || kernel.described.accesses[id].isImplicit) continue;
    const Trace& trace = llvm::find_if(examiner.trials(), [&](const Trial& trial) {
                           return trial.seeksFaults() && trial.seen->trace.reachedAccesses[id];
                         })->seen->trace;
    const Array& array = trace.arrays[trace.lastArrays[id]];
    const std::string name = array.name.empty() ? "a loaded pointer's array" : "'" + array.name + "'";
    std::string reason = array.bytes ? "an index into " + name + " is loaded, and taken to fit"
                                     : "the length of " + name + " is not known";
    if (told.insert(reason).second)
      ledger.add({GapKind::UnknownLength, std::move(reason), SiteId::access(id)});
  }
}

} // namespace

Ledger accountFor(const Examiner& examiner, const PreparedKernel& kernel, Effort effort) {
  Ledger ledger{.accesses = std::vector<AccessCoverage>(kernel.described.accesses.size())};
  if (!examiner.hasRun() || examiner.launchCase().launch.goesByTypes) return ledger;
  const std::vector<bool> isDead = examiner.paths().deadAccesses();
  for (const auto [id, covered] : llvm::enumerate(ledger.accesses)) {
    covered.hasRun = examiner.paths().hasReached(id);
    covered.isMissed = !covered.hasRun && !isDead[id];
    covered.isSized = llvm::any_of(examiner.trials(), [&](const Trial& trial) {
      return trial.seeksFaults() && isSizedIn(trial, id, kernel, examiner.launchCase());
    });
    if (covered.isMissed && !kernel.described.accesses[id].isImplicit)
      ledger.add(
          {GapKind::NeverRan, "an access never ran, and was not shown to be dead", SiteId::access(id)});
  }
  // The largest sizes are tried for overflows, and what they run into says nothing of the others.
  for (const Trial& trial : examiner.trials())
    if (trial.seeksFaults() && trial.scenario.kind != Scenario::Kind::Limit)
      for (LedgerEntry gap : trial.seen->trace.gaps) {
        // What a steered run fails to get to is a gap of its own.
        if (trial.scenario.kind == Scenario::Kind::Steered && gap.kind == GapKind::Budget)
          gap = {GapKind::FewerRuns, "a run for " + std::string(trial.scenario.goal) + " was cut short"};
        if (gap.kind == GapKind::OrderUnknown && isOrderedElsewhere(trial.seen->trace, examiner, kernel))
          gap = {GapKind::FewerRuns, "the later turns of a long loop were not checked for races"};
        ledger.add(std::move(gap));
      }
  if (effort == Effort::Brief)
    ledger.add({GapKind::FewerRuns,
                "its template or its earlier launches took so long that one block was run, at round sizes"});
  listUnknownLengths(examiner, kernel, ledger);
  return ledger;
}

} // namespace cudalint
