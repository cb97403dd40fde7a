#pragma once

#include "analysis/AnalyzeUnit.h"
#include "driver/Inspection.h"

namespace cudalint {

/// Processor time of each stage, in seconds.
struct StageTimes {
  double frontEnd = 0;
  double kernels = 0;
  double host = 0;
  double checks = 0;
};

/// A line each. Their layout is for people, and may change.
std::vector<std::string> dump(Dump what, const Unit& unit, llvm::ArrayRef<LoweredKernel> lowered,
                              const UnitWork& work, const StageTimes& times);

} // namespace cudalint
