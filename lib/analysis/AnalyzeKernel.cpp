#include "analysis/AnalyzeKernel.h"

#include "analysis/execute/Arithmetic.h"
#include "analysis/sizes/AssumedLaunches.h"
#include "analysis/sizes/IrTerms.h"
#include "analysis/sizes/Planning.h"
#include "analysis/verdict/Doubt.h"
#include "analysis/verdict/Verdicts.h"
#include "gpu/Limits.h"

namespace cudalint {
namespace {

/// Once a kernel has taken this many warp instructions, its further launches get only their sizes checked.
constexpr uint64_t kStepsPerKernel = 1'000'000;
/// Once a template's instantiations have taken this many, each further one runs the first block of one
/// launch, with aligned sizes.
constexpr uint64_t kStepsPerTemplate = 1'000'000;
constexpr size_t kLaunchesPerSite = 8;
constexpr size_t kMostFurtherPaths = 8;
constexpr uint64_t kStepsForFurtherPaths = 400'000;

uint64_t signatureOf(const Launch& launch) {
  uint64_t signature = mix(mix(launch.range.begin.line, launch.range.begin.column),
                           launch.sharedBytes.hash() + (launch.goesByTypes ? 1 : 0));
  for (const Term& size : llvm::concat<const Term>(launch.grid, launch.block))
    signature = mix(signature, size.hash());
  for (const ArgumentField& field : launch.arguments)
    signature = mix(signature, field.isReal ? 0
                                            : field.value.hash() + field.pointer.offset.hash() +
                                                  field.pointer.buffer.value_or(0));
  return signature;
}

uint64_t signatureOf(const ExecutionPlan& plan) {
  uint64_t signature = mix(mix(plan.seed, plan.measuresCosts ? 1 : 0), plan.blocks.size());
  for (unsigned axis = 0; axis < kAxes; ++axis)
    signature = mix(mix(signature, plan.grid[axis]), plan.block[axis]);
  for (const Argument& argument : plan.arguments)
    signature = mix(signature, argument.value);
  for (const Array& array : plan.arrays)
    signature = mix(mix(signature, array.bytes.value_or(-1)), array.buffer.value_or(kNone));
  return signature;
}

class KernelAnalysis {
public:
  KernelAnalysis(Unit& unit, unsigned index, const LoweredKernel& lowered, bool isBrief)
      : host_(unit.host), index_(index), isBrief_(isBrief), kernel_(unit.kernels[index]),
        facts_(lowered, kernel_), program_(compileProgram(facts_, kernel_)) {}

  /// Returns the warp instructions that it took.
  uint64_t run(const LaunchHint& hint) {
    for (const Storage& storage : program_.storage)
      if (storage.array.space == MemorySpace::Shared)
        kernel_.staticSharedBytes += storage.array.bytes.value_or(0);
    for (const Gap& gap : facts_.lowered.gaps)
      markPartial(gap.reason);

    for (const unsigned launch : distinctLaunches()) {
      LaunchCase launchCase(facts_, host_.launches[launch], launch, host_);
      keep(bestOf(shapeChoicesOf(launchCase), [&](unsigned shape) { return examine(launchCase, shape); }));
    }
    if (!hasRun_) runAssumedLaunch(hint);
    if (!hasRun_) markPartial("no launch was found that satisfies its assertions");
    return steps_;
  }

private:
  /// Also for a kernel whose launches could not be run: their block, if constant, is still the best guess.
  void runAssumedLaunch(LaunchHint hint) {
    const llvm::SmallVector<unsigned> launches = distinctLaunches();
    for (const unsigned index : launches) {
      const std::array<Term, kAxes>& sizes = host_.launches[index].block;
      const Dim3 block{sizes[0].value().value_or(0), sizes[1].value().value_or(0),
                       sizes[2].value().value_or(0)};
      if (block.count() - 1 < gpu::Limits().threadsPerBlock) hint.block = block;
    }
    const std::vector<Launch> assumed = assumeLaunches(facts_, program_, hint, host_);
    keep(bestOf(assumed.size(), [&](unsigned choice) {
      LaunchCase launchCase(facts_, assumed[choice], std::nullopt, host_);
      launchCase.isGridGiven = hint.grid || !launches.empty();
      return examine(launchCase, 0);
    }));
  }

  void markPartial(const std::string& reason) {
    if (reason.empty() || kernel_.status == KernelStatus::Partial) return;
    kernel_.status = KernelStatus::Partial;
    kernel_.reason = reason;
  }

  /// The first launch from each place comes before the second from any.
  llvm::SmallVector<unsigned> distinctLaunches() const {
    std::set<uint64_t> seen;
    std::map<Position, size_t> counts;
    std::vector<std::pair<size_t, unsigned>> ranked;
    for (const auto [index, launch] : llvm::enumerate(host_.launches))
      if (launch.kernel == index_ && seen.insert(signatureOf(launch)).second)
        if (const size_t rank = counts[launch.range.begin]++; rank < kLaunchesPerSite || launch.goesByTypes)
          ranked.emplace_back(rank, index);
    llvm::sort(ranked);
    return llvm::to_vector_of<unsigned>(llvm::make_second_range(ranked));
  }

  Run describe(const Scenario& scenario, const LaunchCase& launchCase) const {
    const Launch& launch = launchCase.launch;
    TermEvaluator evaluate(scenario.values);
    const bool needsOtherDevice = llvm::any_of(scenario.values, [&](const auto& entry) {
      const Symbol& symbol = host_.symbols[entry.first];
      return symbol.origin == SymbolOrigin::Opaque && symbol.usual && entry.second > *symbol.usual;
    });
    const auto firmnessOf = [&](llvm::ArrayRef<Term> terms) {
      SymbolSet symbols;
      for (const Term& term : terms)
        term.collectSymbols(symbols);
      if (!launchCase.index || needsOtherDevice) return Firmness::Chosen;
      const bool areStated = llvm::all_of(
          symbols, [&](SymbolId id) { return isStated(id, scenario, launchCase, host_.symbols); });
      return symbols.empty() ? Firmness::Constant : areStated ? Firmness::Stated : Firmness::Chosen;
    };
    Run run{.launch = launchCase.index,
            .grid = scenario.grid,
            .block = scenario.block,
            .sharedBytes = launch.sharedBytes ? evaluate(launch.sharedBytes) : 0,
            .gridFirmness = firmnessOf(launch.grid),
            .blockFirmness = firmnessOf(launch.block),
            .sharedFirmness = firmnessOf(launch.sharedBytes)};
    if (launch.sharedBytesAllowed)
      run.sharedBytesAllowed = launch.sharedBytesAllowed.sameAs(launch.sharedBytes)
                                   ? run.sharedBytes
                                   : launch.sharedBytesAllowed.value().value_or(INT32_MAX);
    for (unsigned axis = 0; axis < kAxes; ++axis)
      if (launchCase.covers[axis]) run.covers[axis] = launchCase.covers[axis]->evaluate(evaluate);
    const std::optional<CoverTerms> inBlock = coverOf(launch.block[0], host_.symbols);
    run.isSwapped = inBlock && inBlock->divisor.core().sameAs(launch.grid[0].core()) &&
                    run.grid.x % kLanes == 0 && !inBlock->items.core().sameAs(inBlock->numerator.core());
    SymbolSet shown;
    for (const auto& [symbol, role] : launchCase.roles)
      if (role >= SymbolRole::Size) shown.insert(symbol);
    run.values = describeValues(shown, scenario.values, host_.symbols);
    return run;
  }

  std::shared_ptr<const Execution> executionOf(const Scenario& scenario, const LaunchCase& launchCase) {
    using enum Scenario::Kind;
    if (!scenario.canRun ||
        (isBrief_ && !llvm::is_contained({Stated, Aligned, Unequal, Dense}, scenario.kind)))
      return nullptr;
    ExecutionPlan plan = planExecution(program_, facts_, launchCase, scenario, host_);
    if (isBrief_) plan.blocks.resize(1);
    std::shared_ptr<const Execution>& execution = executions_[signatureOf(plan)];
    if (!execution) {
      execution = std::make_shared<Execution>(execute(program_, facts_, kernel_, plan));
      steps_ += execution->steps;
    }
    return execution->breaksAssumption ? nullptr : execution;
  }

  /// The condition for a side of a branch that the arguments alone decide and no trial took, with a scenario
  /// that gets to the branch.
  std::optional<std::pair<Term, Scenario>>
  untakenPathOf(llvm::ArrayRef<Trial> trials, const LaunchCase& launchCase, std::set<uint64_t>& tried) const {
    IrTerms terms(facts_, launchCase.launch, launchCase.slotTerms);
    for (const auto [id, operation] : llvm::enumerate(facts_.operations)) {
      unsigned sides = 0;
      const Trial* reaching = nullptr;
      for (const Trial& trial : trials) {
        if (!trial.judgesFaults() || trial.execution->takenSides[id] == 0) continue;
        sides |= trial.execution->takenSides[id];
        if (!reaching || trial.scenario.kind <= Scenario::Kind::Beyond) reaching = &trial;
      }
      const Term condition = sides == 1 || sides == 2
                                 ? terms.of(llvm::cast<llvm::BranchInst>(operation)->getCondition())
                                 : Term();
      if (condition && !condition.value() && tried.insert(condition.hash()).second)
        return std::pair{sides == 1 ? ~condition : condition, reaching->scenario};
    }
    return std::nullopt;
  }

  std::vector<Trial> examine(LaunchCase& launchCase, unsigned shapeChoice) {
    const bool mayRun = !hasRun_ || (steps_ < kStepsPerKernel && !isBrief_);
    std::vector<Trial> trials;
    const auto addAndJudge = [&](const std::vector<Scenario>& scenarios) {
      for (const Scenario& scenario : scenarios)
        trials.push_back(
            {scenario, mayRun ? executionOf(scenario, launchCase) : nullptr, describe(scenario, launchCase)});
      const Evidence evidence{kernel_, facts_, host_, launchCase, trials};
      for (Trial& trial : trials)
        trial.run.faults = confirmFaults(trial, evidence);
    };
    addAndJudge(chooseScenarios(launchCase, facts_, host_.symbols, shapeChoice));
    std::set<uint64_t> tried;
    while (mayRun && !isBrief_ && tried.size() < kMostFurtherPaths && steps_ < kStepsForFurtherPaths &&
           !launchCase.launch.goesByTypes) {
      const std::optional<std::pair<Term, Scenario>> path = untakenPathOf(trials, launchCase, tried);
      if (!path) break;
      if (std::optional<Scenario> scenario =
              chooseScenarioWhere(path->first, path->second, launchCase, facts_, host_.symbols))
        addAndJudge({*scenario});
    }
    if (areSizesGiven(launchCase, host_) ||
        llvm::any_of(trials, [](const Trial& trial) { return !trial.run.faults.races.empty(); }))
      addAndJudge(chooseUnequalScenarios(launchCase, facts_, host_.symbols, shapeChoice));
    if (launchCase.launch.goesByTypes)
      std::erase_if(trials, [](const Trial& trial) { return trial.run.faults.overflows.empty(); });
    return trials;
  }

  /// Where the block's shape is open, a fault counts only if no likely shape avoids it.
  static std::vector<Trial> bestOf(unsigned choices,
                                   llvm::function_ref<std::vector<Trial>(unsigned)> examineChoice) {
    std::vector<Trial> best;
    std::optional<std::set<FaultKey>> common;
    for (unsigned choice = 0; choice < choices; ++choice) {
      std::vector<Trial> trials = examineChoice(choice);
      const bool hasRun = llvm::any_of(trials, [](const Trial& trial) { return trial.execution != nullptr; });
      std::set<FaultKey> keys;
      for (const Trial& trial : trials)
        keys.merge(keysOf(trial.run.faults));
      if (hasRun && keys.empty()) return trials;
      if (!common && (hasRun || best.empty())) best = std::move(trials);
      if (!hasRun) continue;
      if (common) std::erase_if(keys, [&](const FaultKey& key) { return !common->contains(key); });
      common = std::move(keys);
    }
    for (Trial& trial : best)
      keepOnly(trial.run.faults, common.value_or(std::set<FaultKey>()));
    return best;
  }

  void keep(std::vector<Trial> trials) {
    for (Trial& trial : trials) {
      if (trial.execution) {
        hasRun_ |=
            trial.judgesFaults() && !(trial.run.launch && host_.launches[*trial.run.launch].goesByTypes);
        if (trial.scenario.kind < Scenario::Kind::Limit) markPartial(trial.execution->gap);
        trial.run.arrays = trial.execution->arrays;
        trial.run.costs = trial.execution->costs;
      }
      kernel_.runs.push_back(std::move(trial.run));
    }
  }

  HostModel& host_;
  unsigned index_;
  bool isBrief_;
  Kernel& kernel_;
  KernelFacts facts_;
  Program program_;
  std::map<uint64_t, std::shared_ptr<const Execution>> executions_;
  uint64_t steps_ = 0;
  bool hasRun_ = false;
};

} // namespace

void analyzeKernels(Unit& unit, llvm::ArrayRef<LoweredKernel> lowered,
                    llvm::function_ref<LaunchHint(const Kernel&)> hintFor) {
  std::map<Position, uint64_t> stepsByTemplate;
  for (const auto [index, each] : llvm::enumerate(lowered)) {
    if (!each.function) continue;
    uint64_t& steps = stepsByTemplate[unit.kernels[index].range.begin];
    steps += KernelAnalysis(unit, index, each, steps > kStepsPerTemplate).run(hintFor(unit.kernels[index]));
  }
}

} // namespace cudalint
