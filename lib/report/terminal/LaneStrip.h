#pragma once

#include "report/LaneMap.h"
#include "report/terminal/Painter.h"

namespace cudalint::report {

/// A few lines of at most 94 columns: the lanes across, and the worst banks or the first sectors down.
std::vector<std::string> laneStripOf(const LaneMap& map, const Painter& paint);

} // namespace cudalint::report
