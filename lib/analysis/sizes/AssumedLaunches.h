#pragma once

#include "analysis/AnalyzeKernel.h"
#include "analysis/execute/Program.h"

namespace cudalint {

/// Launches that a kernel with none in sight may be meant for, the likeliest first. Their block sizes are
/// symbols with a usual value, so that the kernel's assertions can correct them.
std::vector<Launch> assumeLaunches(const KernelFacts& facts, const Program& program, const LaunchHint& hint,
                                   HostModel& host);

} // namespace cudalint
