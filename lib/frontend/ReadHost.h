#pragma once

#include "frontend/configure/BranchTrials.h"
#include "frontend/lower/DroppedLaunches.h"
#include "model/Host.h"

namespace cudalint {

struct HostReading {
  HostModel model;
  std::vector<DroppedLaunch> droppedLaunches;
};

/// Follows the unit's host code: in a second parse, as the host pass, if that reads it in another way.
llvm::Expected<HostReading> readHost(BranchTrials& trials, llvm::ArrayRef<EmittedKernel> kernels,
                                     const ParseAids& aids);

} // namespace cudalint
