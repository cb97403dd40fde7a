#pragma once

#include "analysis/triage/Case.h"

namespace cudalint {

/// All that the evidence rests on besides the source: `added`, what its detector assumed, and what the run
/// chose.
Premises premisesOf(const Case& atHand, Premises added);

} // namespace cudalint
