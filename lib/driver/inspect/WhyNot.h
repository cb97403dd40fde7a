#pragma once

#include "model/results/Unit.h"

namespace cudalint {

/// What was tried for the accesses and sync points on a line, what was found, and which rule dropped it. The
/// runs must have their logs. Empty if no kernel of the unit has anything there.
std::vector<std::string> explainLine(const Unit& unit, const Position& line);

} // namespace cudalint
