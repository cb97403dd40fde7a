#pragma once

#include "model/host/Host.h"

namespace cudalint {

/// A launch at the bottom of a large dispatcher carries more conditions than any search can meet. This keeps
/// the short ones that speak of its own values, and makes it uncertain if that leaves out any that bear on
/// it.
/// Returns whether it did.
bool trimFacts(Launch& launch, llvm::ArrayRef<Buffer> buffers);

} // namespace cudalint
