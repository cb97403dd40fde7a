#pragma once

#include "analysis/Examinations.h"
#include "analysis/Options.h"
#include "analysis/detect/Observe.h"
#include "analysis/link/IsolatedLaunch.h"

namespace cudalint {

enum class Effort : uint8_t {
  /// Telling sizes and blocks, and whatever the solver finds worth running.
  Full,
  /// One block at round sizes, and what it takes to get to every access.
  Brief,
  /// Only the sizes of the launch are checked.
  None,
};

/// Coarse on purpose: it is a part of the cache's key, and must not change with every edit of another kernel.
struct Budget {
  Effort effort = Effort::Full;
  bool mayUseZ3 = true;
  /// Under brief effort, only a kernel's first launch has its costs measured.
  bool measuresCosts = true;
};

/// Runs that several launches of one kernel come down to. It only saves time, and changes no result.
using RunMemo = std::map<uint64_t, std::shared_ptr<const Observations>>;

/// A pure function of its arguments, which makes it the unit of caching and of testing.
Examination analyze(const PreparedKernel& kernel, const IsolatedLaunch& launch, Budget budget,
                    const AnalysisOptions& options, RunMemo& memo);

} // namespace cudalint
