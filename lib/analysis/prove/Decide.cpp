#include "analysis/prove/Decide.h"

#include "analysis/link/GeneralLaunch.h"
#include "analysis/prove/MissingCondition.h"
#include "analysis/prove/Obligations.h"

namespace cudalint {
namespace {

constexpr size_t kMostLaunches = 64;
/// More launches than this are first tried in their general forms, which are fewer and simpler.
constexpr size_t kFewLaunches = 3;

/// The solver's units for all launches of a kernel. Each claim has its own, so that a hard one starves no
/// other.
struct Budgets {
  uint64_t arrays = 10'000'000;
  uint64_t races = 20'000'000;
  uint64_t buffers = 3'000'000;
  uint64_t conditions = 3'000'000;
};

constexpr Budgets kBriefBudgets{1'000'000, 1'000'000, 200'000, 0};
/// What it takes to set a launch up.
constexpr uint64_t kUnitsPerLaunch = 20'000;

/// What is still to be shown under some launches.
struct Agenda {
  bool races = false;
  std::vector<AccessId> arrayAccesses;
  std::vector<AccessId> otherAccesses;

  bool isEmpty() const { return !races && arrayAccesses.empty() && otherAccesses.empty(); }
};

class Decider {
public:
  Decider(const PreparedKernel& kernel, Goals goals) : kernel_(kernel), goals_(goals) {
    if (goals.isBrief) budgets_ = kBriefBudgets;
  }

  Verdicts run(llvm::ArrayRef<IsolatedLaunch> launches) {
    Agenda agenda{.races = goals_.races};
    for (const auto [id, access] : llvm::enumerate(kernel_.described.accesses))
      if (isOfOwnArray(access) || goals_.bounds)
        (isOfOwnArray(access) ? agenda.arrayAccesses : agenda.otherAccesses).push_back(id);
    Verdicts verdicts = decideAll(launches, std::move(agenda));
    verdicts.assumptions = assumptions_.takeVector();
    verdicts.work = work_;
    return verdicts;
  }

private:
  Verdicts decideAll(llvm::ArrayRef<IsolatedLaunch> launches, Agenda agenda) {
    const size_t involved = llvm::count_if(launches, isInvolved);
    const bool isTooMuch = launches.size() > kMostLaunches || involved > kFewLaunches;
    std::vector<IsolatedLaunch> general;
    if (launches.size() > kFewLaunches) general = generalFormsOf(launches, kernel_.facts.lowered.slots);
    if (!isTooMuch && (general.empty() || 2 * general.size() > launches.size()))
      return decideUnder(launches, std::move(agenda), /*isLastTry=*/true);

    // A general launch has forgotten the lengths of its buffers, so those stay on the agenda.
    Verdicts verdicts = decideUnder(general, {agenda.races, agenda.arrayAccesses}, /*isLastTry=*/isTooMuch);
    if (isTooMuch) {
      if (goals_.bounds && !verdicts.bounds && !agenda.otherAccesses.empty())
        verdicts.bounds = {
            "its launches are too many or too involved to follow the lengths of their buffers"};
      return verdicts;
    }
    agenda.races = verdicts.races.has_value();
    agenda.arrayAccesses.assign(verdicts.unbounded.begin(), verdicts.unbounded.end());
    return decideUnder(launches, std::move(agenda), /*isLastTry=*/true);
  }

  Verdicts decideUnder(llvm::ArrayRef<IsolatedLaunch> launches, Agenda agenda, bool isLastTry) {
    Verdicts verdicts;
    const auto giveUp = [&](const std::string& reason) {
      verdicts.races = verdicts.bounds = {reason};
      verdicts.unbounded.insert(agenda.arrayAccesses.begin(), agenda.arrayAccesses.end());
      return verdicts;
    };
    if (launches.size() > kMostLaunches) return giveUp("it has too many different launches");
    for (const IsolatedLaunch& given : launches) {
      ProofLaunch launch(kernel_, given);
      if (const Slot* slot = launch.overwrittenSlot())
        return giveUp("it may write '" + slot->name + "' through another pointer");
      if (agenda.races) verdicts.races = decideRaces(launch, isLastTry);
      agenda.races &= !verdicts.races;
      decideBounds(launch, agenda, isLastTry, verdicts);
      assumptions_.insert_range(launch.assumptions);
      work_ += launch.integers.work() + kUnitsPerLaunch;
      if (agenda.isEmpty()) break;
    }
    return verdicts;
  }

  std::optional<Failure> decideRaces(ProofLaunch& launch, bool explains) {
    std::optional<Failure> failure;
    launch.spend(budgets_.races, [&] { failure = proveRaceFree(launch); });
    if (failure && explains) explain(*failure, launch, [&] { return !proveRaceFree(launch); });
    return failure;
  }

  /// What fails comes off the agenda, and after the first failure so do the accesses to buffers.
  void decideBounds(ProofLaunch& launch, Agenda& agenda, bool explains, Verdicts& verdicts) {
    std::vector<Failure> failures;
    launch.spend(budgets_.arrays, [&] { failures = proveEachInBounds(launch, agenda.arrayAccesses); });
    std::vector<AccessId> open;
    open.reserve(failures.size() + agenda.otherAccesses.size());
    for (const Failure& failure : failures)
      open.push_back(failure.sites.front().index);
    verdicts.unbounded.insert(open.begin(), open.end());
    std::erase_if(agenda.arrayAccesses, [&](AccessId id) { return verdicts.unbounded.contains(id); });
    if (!goals_.bounds || verdicts.bounds) return;

    if (failures.empty())
      launch.spend(budgets_.buffers,
                   [&] { verdicts.bounds = proveAllInBounds(launch, agenda.otherAccesses); });
    else
      verdicts.bounds = failures.front();
    if (!verdicts.bounds) return;
    llvm::append_range(open, std::exchange(agenda.otherAccesses, {}));
    if (explains) explain(*verdicts.bounds, launch, [&] { return !proveAllInBounds(launch, open); });
  }

  void explain(Failure& failure, ProofLaunch& launch, llvm::function_ref<bool()> isProved) {
    launch.spend(budgets_.conditions,
                 [&] { failure.missingCondition = findMissingCondition(launch, failure, isProved); });
  }

  const PreparedKernel& kernel_;
  Goals goals_;
  Budgets budgets_;
  Assumptions assumptions_;
  uint64_t work_ = 0;
};

} // namespace

Verdicts decide(const PreparedKernel& kernel, llvm::ArrayRef<IsolatedLaunch> launches, Goals goals) {
  return Decider(kernel, goals).run(launches);
}

} // namespace cudalint
