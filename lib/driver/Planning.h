#pragma once

#include "driver/config/Settings.h"

namespace cudalint {

/// Finds the request's files and plans the units of its shard. Files that have the same settings are planned
/// together, and `settingsOfUnit` tells which those were.
llvm::Expected<Plan> planRun(const LintRequest& request, SettingsFinder& settings);

/// Those of the inputs that the unit is for, which an includer that merely serves them need not share.
const Settings& settingsOfUnit(const PlannedUnit& unit, SettingsFinder& settings);

} // namespace cudalint
