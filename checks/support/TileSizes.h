#pragma once

#include "model/results/Kernel.h"

namespace cudalint {

/// "M % 128 == 0 && K % 8 == 0", for a tiled kernel that passes its data only where such sizes do not divide.
/// Empty for any other kernel.
std::string conditionOnTileSizes(const Kernel& kernel);

/// Whether the runs of a kernel show an access with no guard, which `missing-bounds-check` reports.
bool hasUnguardedAccess(const Kernel& kernel);

} // namespace cudalint
