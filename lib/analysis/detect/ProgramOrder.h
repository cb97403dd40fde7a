// Where two accesses stand in the program, whichever of them a run came to first.
#pragma once

#include "analysis/execute/RunState.h"

namespace cudalint {

/// One warp is run ahead of the others, so the order that was seen says nothing of the program's. Returns
/// whether the two were swapped.
bool putInProgramOrder(Race& race, const KernelFacts& facts, const Kernel& kernel);

/// Whether turns were skipped in a loop around the access.
bool isInCutLoop(AccessId id, const RunState& state);

} // namespace cudalint
