#pragma once

#include "model/device/LoweredKernel.h"

namespace cudalint {

/// Turns a call through a pointer into a choice among direct calls, where the kernel itself shows all that it
/// can be: by assigning functions to it, or by testing a parameter against them. Returns whether there was
/// any.
bool resolveFunctionPointers(LoweredKernel& kernel);

} // namespace cudalint
