#pragma once

#include "analysis/Examiner.h"

namespace cudalint {

/// What the trials of a launch have checked, and what they have not.
Ledger accountFor(const Examiner& examiner, const PreparedKernel& kernel, Effort effort);

} // namespace cudalint
