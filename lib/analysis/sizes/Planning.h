#pragma once

#include "analysis/execute/Execution.h"
#include "analysis/sizes/Scenarios.h"

namespace cudalint {

/// Lays out the arrays and arguments of one scenario, and picks its telling blocks.
ExecutionPlan planExecution(const Program& program, const KernelFacts& facts, const LaunchCase& launchCase,
                            const Scenario& scenario, const HostModel& host);

} // namespace cudalint
