#pragma once

#include "frontend/configure/BranchTrials.h"
#include "frontend/host/EvaluateHost.h"
#include "frontend/lower/DroppedLaunches.h"

namespace cudalint {

struct HostReading : HostEvaluation {
  std::vector<DroppedLaunch> droppedLaunches;
  StrictHost strict;
};

/// Follows the unit's host code: in a second parse, as the host pass, if that reads it in another way.
llvm::Expected<HostReading> readHost(BranchTrials& trials, const LinkedUnits& units,
                                     llvm::ArrayRef<EmittedKernel> kernels, const ParseAids& aids,
                                     bool servesProofs);

} // namespace cudalint
