// What must be shown under one launch. Each returns nothing if it is.
#pragma once

#include "analysis/prove/ProofLaunch.h"
#include "analysis/prove/Verdicts.h"

namespace cudalint {

/// No two threads race, and all of a block meet at each barrier.
std::optional<Failure> proveRaceFree(ProofLaunch& launch);

/// Tries all the accesses, and returns a failure for each that is not shown to stay within its array.
std::vector<Failure> proveEachInBounds(ProofLaunch& launch, llvm::ArrayRef<AccessId> accesses);

/// Stops at the first that is not.
std::optional<Failure> proveAllInBounds(ProofLaunch& launch, llvm::ArrayRef<AccessId> accesses);

} // namespace cudalint
