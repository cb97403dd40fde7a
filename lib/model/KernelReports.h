#pragma once

#include "model/Unit.h"

namespace cudalint {

/// The user's expression for an access.
Expression expressionOf(const Access& access, const SourceIndex& source);

/// A kernel's status, and its costs under the first launch that was measured.
KernelReport reportOf(const Kernel& kernel, const Unit& unit);

} // namespace cudalint
