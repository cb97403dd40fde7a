#pragma once

#include "model/results/Kernel.h"

namespace cudalint {

/// The fewest elements to add to each row of a shared array so that its accesses, replayed, cost least.
/// Nothing if it has no rows, or if no padding helps without harming another access.
std::optional<uint64_t> bestPaddingOf(const Kernel& kernel, const Run& run, unsigned array);

} // namespace cudalint
