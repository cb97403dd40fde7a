// The parse is the device's, with `__CUDA_ARCH__` defined. That serves for host code too, unless the host
// code depends on the macro.
#pragma once

#include "frontend/configure/BranchTrials.h"

namespace cudalint {

/// Whether the host pass would read the main file's host code, or something that it uses, in another way.
bool hostPassDiffers(BranchTrials& trials);

} // namespace cudalint
