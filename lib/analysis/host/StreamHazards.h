#pragma once

#include "model/results/Unit.h"

namespace cudalint {

/// Work that meets other work, or the host, on one buffer with nothing to order them. The kernels must have
/// been analyzed.
std::vector<StreamHazard> findStreamHazards(const Unit& unit);

} // namespace cudalint
