#pragma once

#include "frontend/lower/KernelCode.h"
#include "frontend/parse/LinkedUnits.h"
#include "model/device/LoweredKernel.h"
#include "model/host/Host.h"

namespace cudalint {

/// A launch in the source that can run, and that the model lacks for some or all of its callers.
struct LostLaunch {
  /// Index into the unit's kernels.
  unsigned kernel = 0;
  Gap gap;
};

struct HostEvaluation {
  HostModel model;
  std::vector<LostLaunch> lostLaunches;
};

/// Counts of steps: one for each statement and expression, or for a few copied values.
struct HostBudget {
  uint64_t perEntry = 1'000'000;
  uint64_t perFile = 3'000'000;
  /// What each further entry point still gets once the file's steps are spent.
  uint64_t leastPerEntry = 5'000;
};

/// Follows host code from each function that leads into the own unit, and that nothing calls.
HostEvaluation evaluateHost(const LinkedUnits& units, llvm::ArrayRef<EmittedKernel> kernels,
                            const HostBudget& budget = {});

/// The same for proofs.
StrictHost evaluateHostStrictly(const LinkedUnits& units, llvm::ArrayRef<EmittedKernel> kernels,
                                const HostBudget& budget = {});

} // namespace cudalint
