// Phrases that --why-not and the dumps share.
#pragma once

#include "model/results/Unit.h"

namespace cudalint {

/// "src/k.cu:12".
std::string describePlace(const Position& position);
/// "grid (2,1,1), block (256,1,1), n = 257: sizes that do not divide". The run must have its log.
std::string describeTrial(const Run& run);
/// "a race with line 14: dropped by the rule 'any-winner'", for a ruling that is told of at `line`.
std::string describeRuling(const Ruling& ruling, const Kernel& kernel, unsigned line);

} // namespace cudalint
