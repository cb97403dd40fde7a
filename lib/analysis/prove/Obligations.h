#pragma once

#include "analysis/prove/ProofLaunch.h"
#include "model/results/Proof.h"

namespace cudalint {

/// A proof under one launch, and where it fails, the accesses that it fails for.
struct Attempt {
  Proof proof{ProofStatus::Proved};
  llvm::SmallVector<AccessId, 2> accesses;
};

/// No two threads race, and all of a block meet at each barrier.
Attempt proveRaceFree(ProofLaunch& launch);

/// Adds each access that is not shown to stay within its array to `unproved`.
Attempt proveInBounds(ProofLaunch& launch, std::set<AccessId>& unproved);

} // namespace cudalint
