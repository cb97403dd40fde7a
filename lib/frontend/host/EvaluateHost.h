#pragma once

#include "frontend/lower/KernelCode.h"
#include "model/Host.h"

namespace cudalint {

/// Follows the unit's host code from each function that nothing in it calls.
HostModel evaluateHost(ParsedUnit& unit, llvm::ArrayRef<EmittedKernel> kernels);

} // namespace cudalint
