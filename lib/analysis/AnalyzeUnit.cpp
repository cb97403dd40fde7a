// Shares a file's budgets out among its kernels and launches. They go by the work that each examination
// reports, cached or not, so that results are the same with and without a cache.
#include "analysis/AnalyzeUnit.h"

#include "analysis/Analyze.h"
#include "analysis/Fingerprint.h"
#include "analysis/Outcomes.h"
#include "analysis/link/GeneralLaunch.h"
#include "analysis/link/LaunchLinker.h"
#include "analysis/prove/Prove.h"

#include <llvm/ADT/StableHashing.h>

namespace cudalint {
namespace {

/// Warp instructions, after which a kernel's further launches, and a template's further instantiations, are
/// brief.
constexpr uint64_t kStepsPerKernel = 1'000'000;
constexpr uint64_t kStepsPerTemplate = 1'000'000;
/// After these, a kernel's further launches only have their sizes checked.
constexpr uint64_t kMostStepsPerKernel = 8'000'000;
constexpr size_t kFullLaunchesPerSite = 8;
/// Involved launches, after which a template's further ones are run only in their general form.
constexpr size_t kLeftOpenPerTemplate = 16;
constexpr uint64_t kZ3UnitsPerFile = 3'000'000;
/// After these, the proofs of a file's further kernels are brief.
constexpr uint64_t kProofUnitsPerFile = 200'000'000;

class UnitAnalysis {
public:
  UnitAnalysis(Unit& unit, const AnalysisOptions& options, Examinations* cached)
      : unit_(unit), options_(options), linker_(unit.host), strictLinker_(unit.strictHost.model),
        cached_(cached) {
    if (cached) earlier_ = std::exchange(*cached, {});
  }

  void analyzeKernel(unsigned index, const LoweredKernel& lowered, const LaunchHint& hint) {
    Kernel& kernel = unit_.kernels[index];
    Subject subject{.fingerprint = cached_ ? fingerprintOf(lowered) : 0,
                    .prepared = PreparedKernel(lowered, kernel),
                    .kernel = kernel};
    for (const Storage& storage : subject.prepared.program.storage)
      if (storage.array.space == MemorySpace::Shared)
        kernel.staticSharedBytes += storage.array.bytes.value_or(0);
    for (const Gap& gap : lowered.gaps)
      kernel.ledger.add({.kind = GapKind::Opaque, .reason = gap.reason, .position = gap.position});
    subject.isBrief = stepsByTemplate_[kernel.range.begin] > kStepsPerTemplate;

    examineLaunches(index, hint.sizes, subject);
    if (!subject.hasRun)
      examineGuess(linker_.guess(index, {hint.block, hint.grid, sizesStatedFor(kernel.name, hint.sizes)}),
                   subject);
    stepsByTemplate_[kernel.range.begin] += subject.steps;
    if (kernel.ledger.isPartial()) {
      kernel.status = KernelStatus::Partial;
      kernel.reason = kernel.ledger.gaps.front().reason;
    }
    if (hint.asksForProofs)
      kernel.proofs = prove(subject.prepared, [&](Goals goals) {
        goals.isBrief = proofUnits_ > kProofUnitsPerFile;
        Verdicts verdicts = verdictsFor(launchesToProve(index, hint, subject), goals, subject);
        proofUnits_ += verdicts.work;
        return verdicts;
      });
  }

  const UnitWork& work() const { return work_; }

private:
  struct Subject {
    uint64_t fingerprint = 0;
    PreparedKernel prepared;
    Kernel& kernel;
    RunMemo memo;
    /// Equal launches from different places are examined once, and told of at each.
    std::map<uint64_t, Examination> examined;
    uint64_t steps = 0;
    bool isBrief = false;
    bool hasRun = false;
  };

  /// An integer that the kernel makes no use of cannot tell two launches apart.
  static std::vector<Slot> slotsInUse(const KernelFacts& facts) {
    std::vector<Slot> slots;
    for (const auto [index, slot, role] : llvm::enumerate(facts.lowered.slots, facts.slotRoles))
      if (slot.kind != Slot::Kind::Integer || role != SlotRole::Unused || facts.assumesOfParameters ||
          facts.syncOperands.hasSlot(index))
        slots.push_back(slot);
    return slots;
  }

  Budget budgetFor(const Subject& subject, size_t rankAtSite) const {
    const bool isBrief =
        subject.isBrief ||
        (subject.hasRun && (subject.steps > kStepsPerKernel || rankAtSite >= kFullLaunchesPerSite));
    return {.effort = subject.hasRun && subject.steps > kMostStepsPerKernel ? Effort::None
                      : isBrief                                             ? Effort::Brief
                                                                            : Effort::Full,
            .mayUseZ3 = z3Units_ < kZ3UnitsPerFile,
            .measuresCosts = !isBrief || !subject.hasRun};
  }

  Examination examine(const IsolatedLaunch& launch, uint64_t fingerprint, Budget budget, Subject& subject) {
    const std::pair key{subject.fingerprint,
                        llvm::stable_hash_combine({fingerprint, static_cast<uint64_t>(budget.effort),
                                                   budget.mayUseZ3, budget.measuresCosts})};
    ++work_.examinations;
    if (auto earlier = earlier_.launches.extract(key)) cached_->launches.insert(std::move(earlier));
    Examination examination;
    if (cached_ && cached_->launches.contains(key)) {
      examination = cached_->launches.at(key);
      ++work_.reused;
    } else {
      examination = analyze(subject.prepared, launch, budget, options_, subject.memo);
      work_.runs += llvm::count_if(examination.runs, [](const Run& run) { return !run.arrays.empty(); });
      work_.steps += examination.steps;
      work_.solver += examination.solverWork;
      if (cached_) cached_->launches.emplace(key, examination);
    }
    subject.steps += examination.steps;
    subject.hasRun |= examination.hasRun;
    z3Units_ += examination.solverWork.z3Units;
    return examination;
  }

  const Examination& examineOnce(const IsolatedLaunch& launch, uint64_t fingerprint, Budget budget,
                                 Subject& subject) {
    const auto [known, isNew] = subject.examined.try_emplace(fingerprint);
    if (isNew) known->second = examine(launch, fingerprint, budget, subject);
    return known->second;
  }

  /// Where the solver leaves it open, or has done so too often, its general form is run.
  Examination examineInvolved(const IsolatedLaunch& launch, const Position& place, Budget budget,
                              Subject& subject) {
    size_t& leftOpen = leftOpenByTemplate_[subject.kernel.range.begin];
    const auto exactly = [&] { return examineOnce(launch, fingerprintOf(launch), budget, subject); };
    const bool triesExactly = leftOpen < kLeftOpenPerTemplate;
    Examination own = triesExactly ? exactly() : Examination();
    if (!isLeftOpen(own)) return own;
    ++leftOpen;
    const IsolatedLaunch general = generalFormOf(launch, slotsInUse(subject.prepared.facts));
    const Examination& wider = examineOnce(general, fingerprintOf(general), budget, subject);
    if (isLeftOpen(wider)) return exactly();
    completeWith(wider, place, own);
    return own;
  }

  Verdicts verdictsFor(llvm::ArrayRef<IsolatedLaunch> launches, Goals goals, const Subject& subject) {
    ++work_.proofs;
    if (!cached_) return decide(subject.prepared, launches, goals);
    llvm::SmallVector<uint64_t> words{goals.races, goals.bounds, goals.isBrief};
    for (const IsolatedLaunch& launch : launches)
      words.push_back(fingerprintOf(launch));
    const std::pair key{subject.fingerprint, llvm::stable_hash_combine(words)};
    if (auto earlier = earlier_.proofs.extract(key)) cached_->proofs.insert(std::move(earlier));
    const auto [known, isNew] = cached_->proofs.try_emplace(key);
    if (isNew) known->second = decide(subject.prepared, launches, goals);
    work_.reusedProofs += isNew ? 0 : 1;
    return known->second;
  }

  static std::vector<StatedSize> sizesStatedAt(const Launch& launch, const Kernel& kernel,
                                               llvm::ArrayRef<StatedSize> sizes) {
    std::vector<std::string> scopes = launch.functions;
    scopes.push_back(kernel.name);
    return sizesStatedFor(scopes, sizes);
  }

  /// Each that differs, with all its arguments; with none in sight, one of which nothing is known.
  std::vector<IsolatedLaunch> launchesToProve(unsigned kernel, const LaunchHint& hint,
                                              const Subject& subject) const {
    std::vector<IsolatedLaunch> launches;
    std::set<uint64_t> seen;
    const StrictHost& host = unit_.strictHost;
    for (const unsigned index : strictLinker_.launchesOf(kernel)) {
      const Launch& launch = host.model.launches[index];
      IsolatedLaunch isolated = strictLinker_.isolate(launch, subject.prepared.facts.lowered.slots).isolated;
      isolated.hint.sizes = sizesStatedAt(launch, subject.kernel, hint.sizes);
      if (host.withHiddenLaunches.contains(kernel)) isolated = withAnySizes(isolated);
      if (seen.insert(fingerprintOf(isolated)).second) launches.push_back(std::move(isolated));
    }
    if (launches.empty())
      launches.push_back({.hint = {hint.block, hint.grid, sizesStatedFor(subject.kernel.name, hint.sizes)}});
    return launches;
  }

  void examineLaunches(unsigned kernel, llvm::ArrayRef<StatedSize> sizes, Subject& subject) {
    const std::vector<Slot> slots = slotsInUse(subject.prepared.facts);
    std::map<Position, size_t> ranks;
    std::map<std::pair<Position, uint64_t>, unsigned> seen;
    std::map<unsigned, size_t>& measured = subject.kernel.measuredRuns;
    for (const unsigned index : linker_.launchesOf(kernel)) {
      const Launch& launch = unit_.host.launches[index];
      LaunchLinker::Linked linked = linker_.isolate(index, slots);
      linked.isolated.hint.sizes = sizesStatedAt(launch, subject.kernel, sizes);
      const uint64_t fingerprint = fingerprintOf(linked.isolated);
      if (const auto [first, isFirst] = seen.try_emplace({launch.range.begin, fingerprint}, index);
          !isFirst) {
        if (measured.contains(first->second)) measured[index] = measured[first->second];
        continue;
      }
      const Budget budget = budgetFor(subject, launch.goesByTypes ? 0 : ranks[launch.range.begin]++);
      Examination examination = launch.goesByTypes || !isInvolved(linked.isolated)
                                    ? examineOnce(linked.isolated, fingerprint, budget, subject)
                                    : examineInvolved(linked.isolated, launch.range.begin, budget, subject);
      subject.kernel.ledger.merge(examination.ledger);
      for (Run& run : examination.runs) {
        run.launch = index;
        for (Array& array : run.arrays)
          if (array.buffer) array.buffer = linked.buffers[*array.buffer];
        if (run.costs) measured.try_emplace(index, subject.kernel.runs.size());
        subject.kernel.runs.push_back(std::move(run));
      }
      if (!examination.hasRun && !examination.isImpossible && !launch.goesByTypes)
        subject.kernel.ledger.add({.kind = GapKind::LostLaunch,
                                   .reason = whyLost(examination, budget),
                                   .position = launch.range.begin});
    }
  }

  /// The solver has neither found the sizes that get to each access, nor shown that there are none.
  static bool isLeftOpen(const Examination& examination) {
    return examination.hasRun ? examination.ledger.has(GapKind::NeverRan) : !examination.isImpossible;
  }

  /// What has run or is dead under the general form of a launch is covered for the launch too.
  static void completeWith(const Examination& general, const Position& launch, Examination& own) {
    Ledger ledger = general.ledger;
    for (LedgerEntry& gap : own.ledger.gaps)
      if (gap.kind != GapKind::NeverRan) ledger.add(std::move(gap));
    ledger.add({.kind = GapKind::FewerRuns,
                .reason = "a launch's sizes are too involved for the solver, so it was run with any that its "
                          "own statement allows",
                .position = launch});
    own.ledger = std::move(ledger);
    own.hasRun |= general.hasRun;
    own.isImpossible = general.isImpossible;
    llvm::append_range(own.runs, general.runs);
  }

  static std::string whyLost(const Examination& examination, Budget budget) {
    if (examination.runs.empty())
      return "a launch was not run, as no sizes were found that its conditions allow";
    return budget.effort == Effort::None
               ? "a launch was not run, as the kernel's earlier launches took too long"
               : "a launch was not run, as the GPU or the kernel's assertions refuse the sizes that were "
                 "tried";
  }

  void examineGuess(const IsolatedLaunch& unknown, Subject& subject) {
    Examination examination = examine(unknown, fingerprintOf(unknown), budgetFor(subject, 0), subject);
    subject.kernel.ledger.merge(examination.ledger);
    llvm::move(examination.runs, std::back_inserter(subject.kernel.runs));
    if (!examination.hasRun)
      subject.kernel.ledger.add({GapKind::LostLaunch, "no launch was found that satisfies its assertions"});
    else if (!unknown.hint.block || !unknown.hint.grid)
      subject.kernel.ledger.add(
          {GapKind::GuessedLaunch, unknown.replacesLaunch
                                       ? "no launch in the source could be run, so one was guessed"
                                       : "no launch is in sight, so one was guessed"});
  }

  Unit& unit_;
  const AnalysisOptions& options_;
  LaunchLinker linker_;
  LaunchLinker strictLinker_;
  Examinations earlier_;
  Examinations* cached_;
  std::map<Position, uint64_t> stepsByTemplate_;
  std::map<Position, size_t> leftOpenByTemplate_;
  uint64_t z3Units_ = 0;
  uint64_t proofUnits_ = 0;
  UnitWork work_;
};

} // namespace

UnitWork analyzeUnit(Unit& unit, llvm::ArrayRef<LoweredKernel> lowered,
                     llvm::function_ref<LaunchHint(const Kernel&)> hintFor, const AnalysisOptions& options,
                     Examinations* cached) {
  UnitAnalysis analysis(unit, options, cached);
  for (const auto [index, each] : llvm::enumerate(lowered))
    if (each.function) analysis.analyzeKernel(index, each, hintFor(unit.kernels[index]));
  return analysis.work();
}

std::vector<Outcome> outcomesOf(const Unit& unit, llvm::ArrayRef<LoweredKernel> lowered,
                                llvm::function_ref<LaunchHint(const Kernel&)> hintFor,
                                const Comparison& comparison) {
  constexpr size_t kMostLaunches = 4;
  const LaunchLinker linker(unit.host);
  std::vector<Outcome> outcomes;
  for (const auto [index, each] : llvm::enumerate(lowered)) {
    Kernel kernel{.name = unit.kernels[index].name};
    const llvm::StringRef name = llvm::StringRef(kernel.name).split('<').first;
    if (!each.function || !llvm::is_contained(comparison.kernels, name)) continue;
    const PreparedKernel prepared(each, kernel);
    const LaunchHint hint = hintFor(kernel);
    std::map<Position, IsolatedLaunch> launches;
    for (const unsigned launch : linker.launchesOf(index))
      if (launches.size() < kMostLaunches && !unit.host.launches[launch].goesByTypes)
        launches.try_emplace(unit.host.launches[launch].range.begin,
                             linker.isolate(launch, each.slots).isolated);
    if (launches.empty()) launches[{}] = linker.guess(index, {hint.block, hint.grid});
    for (const auto [rank, launch] : llvm::enumerate(llvm::make_second_range(launches)))
      for (Outcome& outcome : outcomesOf(prepared, launch, comparison))
        outcomes.emplace_back(std::move(outcome)).inputs += rank;
  }
  return outcomes;
}

} // namespace cudalint
