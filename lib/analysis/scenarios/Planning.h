#pragma once

#include "analysis/execute/PreparedKernel.h"
#include "analysis/scenarios/Scenarios.h"

namespace cudalint {

/// Lays out the arrays and arguments of one scenario, and picks its telling blocks.
ExecutionPlan planExecution(const PreparedKernel& kernel, const LaunchCase& launchCase,
                            const Scenario& scenario);

} // namespace cudalint
