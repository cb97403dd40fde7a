#pragma once

#include "analysis/scenarios/Scenarios.h"

namespace cudalint {

/// The launch that a scenario comes to, as checks see it.
Run describeRun(const Scenario& scenario, const LaunchCase& launchCase);

} // namespace cudalint
