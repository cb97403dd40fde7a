// The solver steers and the executor confirms. After each run this asks what is left: a side of a branch that
// no run took, a loop that had no second turn, an index that may pass its array or its bound. It shows each
// to be impossible, or solves for a scenario that gets there. Only what such a run then shows is ever
// claimed.
#pragma once

#include "analysis/scenarios/Paths.h"
#include "analysis/scenarios/Questions.h"

namespace cudalint {

class Steerer {
public:
  /// Unless it `isThorough`, it only looks for accesses that have not run.
  Steerer(const PreparedKernel& kernel, const LaunchCase& launchCase, Solver& solver, bool isThorough)
      : kernel_(kernel), case_(launchCase), solver_(solver), isThorough_(isThorough), paths_(kernel) {}

  /// The trace must outlive this.
  void add(const Scenario& scenario, const Trace& trace);
  /// An access that has been seen outside its array, or past its bound, needs no further witness.
  void noteOverrun(AccessId access) { overrunAccesses_.insert(access); }
  /// Nothing once all that is left has been tried. Without `mayRun` it only looks for what is dead.
  std::optional<Scenario> next(bool mayRun);
  const Paths& paths() const { return paths_; }

private:
  struct Past {
    Scenario scenario;
    const Trace& trace;
  };

  Questions& questions();
  const Past* baseFor(llvm::function_ref<bool(const Trace&)> getsThere) const;
  bool isFixed(const Origins& origins, const Past& past) const;
  bool hasTriedAll(const llvm::Instruction& place, const llvm::Value& value, const Past& past) const;
  Term conditionOf(BranchSide side);
  std::optional<Scenario> solve(llvm::ArrayRef<Term> conditions, const Past& base, Questions::Freedom freedom,
                                std::string_view goal, bool insists = false);

  std::optional<Scenario> towardsBranches(bool mayRun);
  std::optional<SymbolValues> modelFor(BranchSide side, const Term& condition, const Past& base);
  std::optional<Scenario> forcing(llvm::ArrayRef<BranchSide> sides, const Past& base);
  std::optional<Scenario> towardsSecondTurn();
  std::optional<Scenario> towardsTurnAfterRareData();
  std::optional<Scenario> towardsMeeting();
  std::optional<Scenario> towardsBound();
  std::optional<Scenario> towardsOverrun();
  Term conditionToOverrun(AccessId access, const Past& base);

  const PreparedKernel& kernel_;
  const LaunchCase& case_;
  Solver& solver_;
  bool isThorough_;
  Paths paths_;
  std::vector<Past> past_;
  std::optional<Questions> questions_;

  std::set<BranchSide> solvedSides_;
  std::set<BranchSide> forcedSides_;
  std::set<AccessId> overrunAccesses_;
  /// How far each list of goals has been worked through.
  uint32_t nextLoop_ = 0;
  uint32_t nextRepeatedLoop_ = 0;
  AccessId nextStore_ = 0;
  size_t nextBound_ = 0;
  AccessId nextAccess_ = 0;
  unsigned overrunQueries_ = 0;
};

} // namespace cudalint
