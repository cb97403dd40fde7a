#include "analysis/Examiner.h"

#include "analysis/execute/Arithmetic.h"
#include "analysis/scenarios/Describe.h"
#include "analysis/scenarios/LargeSizes.h"
#include "analysis/scenarios/Planning.h"
#include "analysis/triage/Triage.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

constexpr unsigned kMostSteeredRuns = 16;
constexpr unsigned kMostBriefSteeredRuns = 8;
/// Warp instructions that the steered runs of one launch may take, and that one of them may.
constexpr uint64_t kStepsForSteering = 1'200'000;
constexpr uint64_t kStepsPerSteeredRun = 400'000;

uint64_t signatureOf(const ExecutionPlan& plan) {
  uint64_t signature = 0;
  const auto add = [&](auto... values) {
    ((signature = mix(signature + 1, static_cast<uint64_t>(values))), ...);
  };
  add(plan.seed, plan.measuresCosts, plan.seeksFaults, plan.isHurried, plan.isReversed, plan.mostSteps,
      plan.blocks.size());
  add(plan.cluster.x, plan.cluster.y, plan.cluster.z);
  add(plan.grid.x, plan.grid.y, plan.grid.z, plan.block.x, plan.block.y, plan.block.z);
  for (const PlannedBlock& block : plan.blocks)
    add(block.place.x, block.place.y, block.place.z, block.isRequired);
  for (const Argument& argument : plan.arguments)
    add(argument.value, argument.isTainted);
  for (const Array& array : plan.arrays)
    add(array.bytes.value_or(-1), array.buffer.value_or(kNone));
  for (const auto& [load, value] : plan.steering.loads)
    add(0, load, value);
  for (const auto& [branch, side] : plan.steering.sides)
    add(1, branch, side.holds, side.control);
  for (const auto& [loop, turn] : plan.steering.turns)
    add(2, loop, turn);
  return signature;
}

} // namespace

Examiner::Examiner(Workbook& workbook, const IsolatedLaunch& launch, bool isGuess, unsigned shapeChoice)
    : workbook_(workbook), case_(workbook.kernel.facts, launch, isGuess),
      steerer_(workbook.kernel, case_, workbook.solver, workbook.budget.effort == Effort::Full) {
  const KernelFacts& facts = workbook.kernel.facts;
  const std::vector<Scenario> scenarios = chooseScenarios(case_, facts, shapeChoice, workbook.solver);
  hasRoundRun_ = llvm::any_of(scenarios, [](const Scenario& each) {
    return each.canRun && (each.kind == Scenario::Kind::Stated || each.kind == Scenario::Kind::Aligned);
  });
  for (const Scenario& scenario : scenarios)
    add(scenario);
  if (!case_.launch.goesByTypes) {
    steer();
    if (workbook.budget.effort == Effort::Brief) tryPartialBlock(scenarios);
    if (facts.takesLock) tryOtherOrder();
  }
  judge();
  if (shapeChoice == 0 && !isGuess) tryLargeSizes();
  const bool hasRace = llvm::any_of(trials_, [](const Trial& trial) {
    return llvm::any_of(trial.evidence,
                        [](const Evidence& evidence) { return evidence.stands() && evidence.as<Race>(); });
  });
  if (case_.launch.goesByTypes || (!hasRace && !case_.areSizesGiven())) return;
  const size_t before = trials_.size();
  for (const Scenario& scenario : chooseUnequalScenarios(case_, facts, shapeChoice, workbook.solver))
    add(scenario);
  if (trials_.size() != before) judge();
}

void Examiner::judge(const std::set<FaultKey>& avoidedByOtherShapes) {
  triage(trials_, workbook_.kernel, case_, workbook_.options.disabledRules, avoidedByOtherShapes);
}

std::shared_ptr<const Observations> Examiner::run(const Scenario& scenario) {
  using enum Scenario::Kind;
  const Budget& budget = workbook_.budget;
  if (!scenario.canRun || budget.effort == Effort::None) return nullptr;
  const bool isBrief = budget.effort == Effort::Brief;
  const bool isNeeded =
      llvm::is_contained({Stated, Aligned, Unequal, Steered}, scenario.kind) || !scenario.places.empty() ||
      (scenario.kind == Dense ? budget.measuresCosts : !hasRoundRun_ && scenario.seeksFaults() && !hasRun());
  if (isBrief && !isNeeded) return nullptr;

  ExecutionPlan plan = planExecution(workbook_.kernel, case_, scenario);
  // Odd seeds are those that also make up zeros.
  plan.seed += 2 * workbook_.options.dataSeed;
  // Costs alone need no detectors, and a launch by types is only good for overflows.
  plan.seeksFaults &= !case_.launch.goesByTypes;
  if (scenario.kind == Steered) plan.mostSteps = kStepsPerSteeredRun;
  if (isBrief) {
    plan.blocks.resize(1);
    plan.measuresCosts &= budget.measuresCosts;
    plan.isHurried = !plan.measuresCosts;
  }
  std::shared_ptr<const Observations>& seen = workbook_.memo[signatureOf(plan)];
  if (!seen)
    seen = std::make_shared<Observations>(observe(workbook_.kernel, plan, workbook_.options.keepsLogs));
  workbook_.steps += seen->trace.steps;
  return seen->trace.breaksAssumption ? nullptr : seen;
}

void Examiner::add(const Scenario& scenario) {
  const Trial& trial = trials_.emplace_back(Trial{scenario, run(scenario), describeRun(scenario, case_)});
  if (!trial.seeksFaults()) return;
  steerer_.add(scenario, trial.seen->trace);
  for (const AnyFault& fault : trial.seen->sightings)
    if (const auto* overrun = std::get_if<Overrun>(&fault); overrun && !overrun->event.hasTaintedAddress)
      steerer_.noteOverrun(overrun->event.access);
}

/// What the solver finds no way to is most often the edge of the data, which round sizes do not have.
void Examiner::tryPartialBlock(llvm::ArrayRef<Scenario> scenarios) {
  const auto ragged = llvm::find_if(
      scenarios, [](const Scenario& each) { return each.canRun && each.kind == Scenario::Kind::Ragged; });
  if (ragged == scenarios.end() || paths().frontier(false).empty()) return;
  Scenario scenario = *ragged;
  scenario.places = {{scenario.grid.x - 1, scenario.grid.y - 1, scenario.grid.z - 1}};
  add(scenario);
  steer();
}

void Examiner::tryLargeSizes() {
  const auto base = llvm::find_if(trials_, [](const Trial& trial) {
    return trial.scenario.canRun &&
           llvm::is_contained({Scenario::Kind::Aligned, Scenario::Kind::Stated}, trial.scenario.kind);
  });
  if (base == trials_.end() || workbook_.budget.effort != Effort::Full) return;
  const bool seeksLimits = workbook_.options.seeksSizeLimits;
  if (seeksLimits) base->run.limit = findLaunchLimit(case_, base->scenario);
  const bool hasOverflow = llvm::any_of(trials_, [](const Trial& trial) {
    return llvm::any_of(trial.evidence,
                        [](const Evidence& each) { return each.stands() && each.as<Overflow>(); });
  });
  if (hasOverflow) return;
  if (const std::optional<Scenario> scenario =
          findWrappingScenario(workbook_.kernel, case_, base->scenario, seeksLimits)) {
    // What advice costs must not take from the budgets of the checks that are always on.
    const llvm::SaveAndRestore steps(workbook_.steps);
    add(*scenario);
    judge();
  }
}

/// Whoever takes a lock first has nothing to acquire, so each must also come second.
void Examiner::tryOtherOrder() {
  const auto first = llvm::find_if(trials_, std::mem_fn(&Trial::seeksFaults));
  if (first == trials_.end()) return;
  Scenario scenario = first->scenario;
  scenario.isReversed = true;
  scenario.measuresCosts = false;
  add(scenario);
}

void Examiner::steer() {
  const uint64_t stepsBefore = workbook_.steps;
  const unsigned mostRuns =
      workbook_.budget.effort == Effort::Full ? kMostSteeredRuns : kMostBriefSteeredRuns;
  for (unsigned runs = 0;; ++runs) {
    const std::optional<Scenario> scenario =
        steerer_.next(runs < mostRuns && workbook_.steps - stepsBefore < kStepsForSteering);
    if (!scenario) return;
    add(*scenario);
  }
}

} // namespace cudalint
