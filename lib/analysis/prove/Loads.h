// What reading memory gives a thread.
#pragma once

#include "analysis/prove/Moment.h"

namespace cudalint {

Number loadedValueOf(const llvm::LoadInst& load, Moment& moment);

/// Where a counter only ever goes up, no two threads draw the same number from it.
Number drawnValueOf(const llvm::AtomicRMWInst& update, Moment& moment);

} // namespace cudalint
