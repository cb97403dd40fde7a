#pragma once

#include "solver/Solver.h"

namespace cudalint {

/// Whether the ranges that the conditions leave to their parts contradict each other. False proves nothing.
bool isRefutedByIntervals(const Query& query);

} // namespace cudalint
