#pragma once

#include "model/results/Unit.h"

namespace cudalint {

/// The user's expression for an access.
Expression expressionOf(const Access& access, const SourceIndex& source);

Position positionOf(const LedgerEntry& gap, const Kernel& kernel);

/// A kernel's status and coverage, and its costs under the first launch that was measured.
KernelReport reportOf(const Kernel& kernel, const Unit& unit);

} // namespace cudalint
