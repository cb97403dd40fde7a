#include "analysis/Analyze.h"

#include "analysis/Accounting.h"
#include "analysis/detect/grid/GridFit.h"
#include "analysis/scenarios/AssumedLaunches.h"
#include "analysis/scenarios/LargeSizes.h"

#include <deque>

namespace cudalint {
namespace {

/// Z3's measure of work, for one launch.
constexpr uint64_t kZ3UnitsPerLaunch = 700'000;

/// The faults that stand, and that another shape of block might avoid.
std::set<FaultKey> shapeFaultsOf(const Examiner& examiner) {
  std::set<FaultKey> keys;
  for (const Trial& trial : examiner.trials())
    for (const Evidence& evidence : trial.evidence) {
      const Overrun* overrun = evidence.as<Overrun>();
      if (evidence.stands() &&
          (evidence.as<Race>() || evidence.as<MissedSync>() || evidence.as<Misalignment>() ||
           evidence.as<UnwrittenRead>() || (overrun && !overrun->bound)))
        keys.insert(keyOf(evidence.fault));
    }
  return keys;
}

/// A shape under which barriers fail says nothing of the races behind them.
bool fitsBarriers(const Examiner& examiner) {
  return examiner.hasRun() && llvm::none_of(examiner.trials(), [](const Trial& trial) {
           return llvm::any_of(trial.evidence, std::mem_fn(&Evidence::as<BarrierMismatch>));
         });
}

/// One warp avoids every race between warps, but is not what a kernel with barriers and a larger bound is
/// for.
bool isLoneWarpOfTeam(const Examiner& examiner, const PreparedKernel& kernel) {
  return kernel.described.hasBarrier && kernel.described.maxThreads > kLanes &&
         examiner.trials().front().run.block.count() <= kLanes;
}

bool getsTo(const Examiner& examiner, SiteId site) {
  return !site.isAccess || examiner.paths().hasReached(site.index);
}

/// A shape that ends a race only by making one of its accesses wrong in another way is no better.
bool tradesRace(const FaultKey& race, const std::set<FaultKey>& before, const std::set<FaultKey>& after) {
  return race.first != race.second && llvm::any_of(after, [&](const FaultKey& key) {
           return key.kind != race.kind && !before.contains(key) &&
                  (key.first == race.first || key.first == race.second);
         });
}

/// Where the block's shape is open, tries the likely ones until none of the first one's faults is left.
/// Returns the examiner whose faults are to be told, then any whose faults all go away under that one's
/// shape.
llvm::SmallVector<Examiner*, 2> examineShapes(Workbook& workbook, llvm::ArrayRef<IsolatedLaunch> launches,
                                              bool isGuess, std::deque<Examiner>& examiners) {
  Examiner* first = &examiners.emplace_back(workbook, launches[0], isGuess, 0);
  const size_t choices = isGuess ? launches.size() : shapeChoicesOf(first->launchCase());
  // A kernel that counts its threads is written for the very block that its launch bound names.
  if (first->hasRun() && !fitsBarriers(*first) &&
      first->trials().front().run.block.count() == workbook.kernel.facts.lowered.maxThreads)
    return {first};
  std::set<FaultKey> left = shapeFaultsOf(*first);
  std::set<FaultKey> avoided;
  for (unsigned choice = 1; choice < choices && (!left.empty() || !fitsBarriers(*first)); ++choice) {
    Examiner& other =
        examiners.emplace_back(workbook, launches[isGuess ? choice : 0], isGuess, isGuess ? 0 : choice);
    if (!other.hasRun() || (first->hasRun() && !fitsBarriers(other))) continue;
    if (first->hasRun() && isLoneWarpOfTeam(other, workbook.kernel)) continue;
    const std::set<FaultKey> own = shapeFaultsOf(other);
    if (!fitsBarriers(*first)) {
      std::tie(first, left) = std::pair{&other, own};
      continue;
    }
    const std::set<FaultKey> ofFirst = shapeFaultsOf(*first);
    std::erase_if(left, [&](const FaultKey& key) {
      return !own.contains(key) && !tradesRace(key, ofFirst, own) &&
             (getsTo(other, key.first) || getsTo(other, key.second)) && avoided.insert(key).second;
    });
    if (!left.empty() || !own.empty()) continue;
    first->judge(avoided);
    // The rule that drops them may be switched off.
    if (shapeFaultsOf(*first).empty()) return {&other, first};
  }
  if (!avoided.empty()) first->judge(avoided);
  return {first};
}

RunLog logOf(const Trial& trial) {
  RunLog log{.purpose = std::string(purposeOf(trial.scenario))};
  if (!trial.seen) return log;
  log.blocks = trial.seen->trace.blocks;
  log.steps = trial.seen->trace.steps;
  log.memory = trial.seen->memory;
  for (const auto [id, isReached] : llvm::enumerate(trial.seen->trace.reachedAccesses))
    if (isReached && trial.seeksFaults()) log.reached.push_back(id);
  for (Evidence evidence : trial.evidence) {
    const FaultKey key = keyOf(evidence.fault);
    log.rulings.push_back({std::string(describe(evidence.fault)),
                           {key.first, key.second},
                           std::string(evidence.droppedBy),
                           evidence.premises()});
  }
  return log;
}

/// Whether all that the launch shows of passing its data goes away with round sizes.
bool fitsRoundSizes(const Examiner& examiner) {
  const auto passesData = [](const Evidence& evidence) {
    return evidence.stands() && (evidence.as<Overrun>() || evidence.as<Overshoot>());
  };
  // Round sizes that are the source's own are run only once.
  for (const Scenario::Kind kind : {Scenario::Kind::Aligned, Scenario::Kind::Stated})
    for (const Trial& trial : examiner.trials())
      if (trial.scenario.kind == kind) return trial.seen && llvm::none_of(trial.evidence, passesData);
  return false;
}

Run runOf(const Trial& trial, const Examiner& examiner, const PreparedKernel& kernel, bool keepsLog) {
  Run run = trial.run;
  if (keepsLog) run.log = logOf(trial);
  if (!trial.seen) return run;
  run.arrays = trial.seen->trace.arrays;
  run.costs = trial.seen->costs;
  run.gridBarrier = trial.seen->trace.gridBarrier;
  for (const Evidence& evidence : trial.evidence)
    if (evidence.stands())
      addTo(run.faults, evidence.fault);
    else if (evidence.idiom)
      run.faults.benignRaces.push_back({*evidence.as<Race>(), *evidence.idiom});
  for (Overflow& overflow : run.faults.overflows) {
    overflow.size = breakingSizeOf(overflow.operation, kernel, examiner.launchCase(), trial.scenario);
    overflow.showsLimit = trial.scenario.showsLimit;
  }
  if ((!run.faults.overruns.empty() || !run.faults.overshoots.empty()) && fitsRoundSizes(examiner))
    run.raggedSizes = findRaggedSizes({kernel, examiner.launchCase(), trial});
  return run;
}

} // namespace

Examination analyze(const PreparedKernel& kernel, const IsolatedLaunch& launch, Budget budget,
                    const AnalysisOptions& options, RunMemo& memo) {
  Workbook workbook{kernel, budget, options, memo, Solver(budget.mayUseZ3 ? kZ3UnitsPerLaunch : 0)};
  const bool isGuess = !launch.launch;
  const std::vector<IsolatedLaunch> guesses =
      isGuess ? assumeLaunches(kernel, launch) : std::vector<IsolatedLaunch>();
  std::deque<Examiner> examiners;
  const llvm::SmallVector<Examiner*, 2> chosen =
      examineShapes(workbook, isGuess ? llvm::ArrayRef(guesses) : launch, isGuess, examiners);
  const Examiner& examiner = *chosen.front();

  const bool goesByTypes = examiner.launchCase().launch.goesByTypes;
  Examination examination{.ledger = accountFor(examiner, kernel, budget.effort),
                          .hasRun = examiner.hasRun() && !goesByTypes,
                          .isImpossible = examiner.launchCase().facts.areContradictory(),
                          .steps = workbook.steps,
                          .solverWork = workbook.solver.work()};
  for (const Trial& trial : examiner.trials())
    if (Run run = runOf(trial, examiner, kernel, options.keepsLogs);
        !goesByTypes || !run.faults.overflows.empty())
      examination.runs.push_back(std::move(run));
  // The shape that was given up only has its log to tell.
  if (chosen.size() > 1 && options.keepsLogs)
    for (const Trial& trial : chosen.back()->trials())
      examination.runs.push_back({.grid = trial.run.grid,
                                  .block = trial.run.block,
                                  .values = trial.run.values,
                                  .log = logOf(trial)});
  return examination;
}

} // namespace cudalint
