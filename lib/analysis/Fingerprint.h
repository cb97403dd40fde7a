#pragma once

#include "model/device/LoweredKernel.h"

namespace cudalint {

/// A hash of all that the analysis can see of a kernel. It holds no position, so it outlives an edit
/// elsewhere.
uint64_t fingerprintOf(const LoweredKernel& kernel);

} // namespace cudalint
