#pragma once

#include "analysis/execute/PreparedKernel.h"
#include "analysis/link/IsolatedLaunch.h"

namespace cudalint {

/// Launches that a kernel with none in sight may be meant for, the likeliest first. Their block sizes are
/// symbols with a usual value, so that the kernel's assertions can correct them.
std::vector<IsolatedLaunch> assumeLaunches(const PreparedKernel& kernel, const IsolatedLaunch& unknown);

} // namespace cudalint
