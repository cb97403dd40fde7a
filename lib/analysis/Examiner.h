#pragma once

#include "analysis/Analyze.h"
#include "analysis/detect/Trial.h"
#include "analysis/scenarios/Steerer.h"

namespace cudalint {

/// What the examiners of one launch share, whatever shape of block each tries.
struct Workbook {
  const PreparedKernel& kernel;
  Budget budget;
  const AnalysisOptions& options;
  RunMemo& memo;
  Solver solver;
  uint64_t steps = 0;
};

/// The trials of one launch with one shape of block: first telling sizes, then what the solver finds.
class Examiner {
public:
  Examiner(Workbook& workbook, const IsolatedLaunch& launch, bool isGuess, unsigned shapeChoice);

  /// Judges the evidence anew.
  void judge(const std::set<FaultKey>& avoidedByOtherShapes = {});

  const LaunchCase& launchCase() const { return case_; }
  llvm::ArrayRef<Trial> trials() const { return trials_; }
  const Paths& paths() const { return steerer_.paths(); }
  bool hasRun() const { return llvm::any_of(trials_, std::mem_fn(&Trial::seeksFaults)); }

private:
  void add(const Scenario& scenario);
  std::shared_ptr<const Observations> run(const Scenario& scenario);
  void tryOtherOrder();
  void tryLargeSizes();
  void steer();
  void tryPartialBlock(llvm::ArrayRef<Scenario> scenarios);

  Workbook& workbook_;
  LaunchCase case_;
  Steerer steerer_;
  std::vector<Trial> trials_;
  bool hasRoundRun_ = false;
};

} // namespace cudalint
