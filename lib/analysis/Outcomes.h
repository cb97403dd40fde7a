#pragma once

#include "analysis/execute/PreparedKernel.h"
#include "analysis/link/IsolatedLaunch.h"
#include "model/results/Outcome.h"
#include "model/source/Fix.h"

namespace cudalint {

/// Runs the launch at a few sizes, with every turn of every loop. A run that cannot be finished gives
/// nothing.
std::vector<Outcome> outcomesOf(const PreparedKernel& kernel, const IsolatedLaunch& launch,
                                const Comparison& comparison);

} // namespace cudalint
