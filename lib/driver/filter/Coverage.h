#pragma once

#include "driver/Request.h"
#include "model/results/LintResult.h"

namespace cudalint {

/// What a run has seen of one of its input files, and so what its silence about it is worth.
struct Coverage {
  /// Its units were linted without a failure.
  bool isLinted = true;
  /// Besides, they skipped no kernel; and if it is included, every file that may include it was in the run.
  bool isSettled = true;
  /// Besides, they had no compile error, and examined every kernel in full.
  bool isComplete = true;
  /// Its functions that none of those units used.
  std::vector<Range> unseen;

  bool hasSeen(unsigned firstLine, unsigned lastLine) const;
};

/// By absolute path.
using CoverageByFile = std::map<std::string, Coverage>;

/// `results` has one for each of `units`.
CoverageByFile coverageOf(llvm::ArrayRef<PlannedUnit> units, llvm::ArrayRef<LintResult> results,
                          const LintRequest& request);

} // namespace cudalint
