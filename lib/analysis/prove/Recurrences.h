#pragma once

#include "analysis/prove/Moment.h"

namespace cudalint {

/// What a phi at the head of a loop holds in the moment's turn: exactly where it moves by steps, by shifts or
/// through a few constants, and otherwise within whatever bounds its steps show.
Number carriedValueOf(const llvm::PHINode& phi, const llvm::Loop& loop, Moment& moment);

} // namespace cudalint
