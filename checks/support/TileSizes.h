#pragma once

#include "model/results/Kernel.h"

namespace cudalint {

/// "M % 128 == 0 && K % 8 == 0", for a tiled kernel that passes its data only where such sizes do not divide.
/// Empty for any other kernel.
std::string conditionOnTileSizes(const Kernel& kernel);

/// The advice that goes with such a condition.
std::string helpOnTileSizes(const std::string& condition);

/// Whether the rows of an array run into each other only because the run's sizes leave a partial tile, which
/// is told with the overrun.
bool comesOfPartialTile(const Race& race, const Kernel& kernel, const Run& run);

/// Whether the runs of a kernel show an access with no guard, which `missing-bounds-check` reports.
bool hasUnguardedAccess(const Kernel& kernel);

} // namespace cudalint
