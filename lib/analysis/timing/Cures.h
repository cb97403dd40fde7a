// What following each piece of advice would change in a launch's demands.
#pragma once

#include "analysis/timing/TimeModel.h"

namespace cudalint {

constexpr double kBlocksPerSmToFill = 8;

/// `kind` is the cure's own, or that of its fix.
void applyCure(Cure::Kind kind, const Cure& cure, Workload& workload, const Kernel& kernel, const Run& run,
               const gpu::Card& card);

} // namespace cudalint
