#pragma once

#include "frontend/host/EvaluateHost.h"
#include "frontend/host/eval/Coverage.h"
#include "frontend/host/models/Program.h"

namespace cudalint {

/// The launches that code which was passed over leads to, those through an unknown pointer, and any other
/// that was neither recorded nor shown to be dead.
std::vector<LostLaunch> findLostLaunches(const HostProgram& program, const HostCoverage& coverage);

} // namespace cudalint
