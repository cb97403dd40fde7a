// The sizes at which a launch breaks: a 32-bit index wraps, or the grid or the block passes a limit.
#pragma once

#include "analysis/execute/PreparedKernel.h"
#include "analysis/scenarios/Scenarios.h"

namespace cudalint {

/// Grows the sizes of `base` until an index wraps in an array that a card could hold. One whose sizes were
/// meant to be 64 bits wide comes first; any other only shows a limit, and is sought only on request.
std::optional<Scenario> findWrappingScenario(const PreparedKernel& kernel, const LaunchCase& launchCase,
                                             const Scenario& base, bool seeksLimits);

/// How large the array has to be for that operation to wrap. Nothing if it leads to no global access.
std::optional<BreakingSize> breakingSizeOf(OperationId operation, const PreparedKernel& kernel,
                                           const LaunchCase& launchCase, const Scenario& scenario);

std::optional<LaunchLimit> findLaunchLimit(const LaunchCase& launchCase, const Scenario& base);

} // namespace cudalint
