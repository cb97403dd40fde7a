#pragma once

#include "model/host/StatedSize.h"
#include "model/results/Unit.h"

namespace cudalint {

/// The host's 32-bit offsets and byte counts that can wrap in a buffer that a card could hold; one for each
/// place.
std::vector<HostOverflow> findHostOverflows(const HostModel& host, llvm::ArrayRef<StatedSize> sizes);

} // namespace cudalint
