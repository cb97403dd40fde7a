#pragma once

#include "checks/fixes/support/Audit.h"

namespace cudalint {

/// Audits that zero can stand in for the `loads` of threads past the end of the data: each such value either
/// ends in one of the thread's own `guardedStores`, or is still zero when other threads get it, and they only
/// add it up.
bool auditZeroFill(const Nodes& loads, const Nodes& guardedStores, Audit& audit);

} // namespace cudalint
