#pragma once

#include "frontend/lower/KernelCode.h"

namespace cudalint {

/// The lowest architecture, from the default upward, that has all the PTX, builtins and attributes which the
/// kernels use. The code must not have been normalized yet.
Architecture architectureNeededBy(const KernelCode& code);

} // namespace cudalint
