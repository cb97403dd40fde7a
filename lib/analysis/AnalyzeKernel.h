#pragma once

#include "model/LoweredKernel.h"
#include "model/Unit.h"

namespace cudalint {

/// What the user has said of launches that are not in the source.
struct LaunchHint {
  std::optional<Dim3> block;
  std::optional<Dim3> grid;
};

/// Runs each kernel that has been lowered under each of its launches, and fills in its model.
void analyzeKernels(Unit& unit, llvm::ArrayRef<LoweredKernel> lowered,
                    llvm::function_ref<LaunchHint(const Kernel&)> hintFor);

} // namespace cudalint
