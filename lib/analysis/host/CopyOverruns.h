#pragma once

#include "model/results/Unit.h"

namespace cudalint {

/// The host's copies and fills that pass the end of a buffer for sizes that the source allows.
std::vector<CopyOverrun> findCopyOverruns(const HostModel& host);

} // namespace cudalint
