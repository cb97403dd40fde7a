#pragma once

#include "checks/CheckContext.h"

namespace cudalint {

/// Whether `missing-bounds-check` speaks of an overrun, and not `out-of-bounds`.
bool lacksAnyGuard(const Overrun& overrun, const Kernel& kernel, const Run& run);

/// "thread (1,0,0) reads y[257], but y has 257 elements"
std::string witnessOf(const Overrun& overrun, const Kernel& kernel, const Run& run);

} // namespace cudalint
