// Whether threads meet at their barriers, which they must before a barrier can be said to order them.
#pragma once

#include "analysis/prove/Moment.h"

namespace cudalint {

using Barriers = std::vector<const llvm::Instruction*>;

Barriers barriersOf(Primitive kind, const KernelFacts& facts);

/// Nothing if all threads of a block get to each of them in the same turns.
std::optional<Failure> proveBlockConverges(ProofLaunch& launch, const Barriers& barriers);

/// Those that name all lanes, if all lanes of a warp get to each in the same turns. Otherwise none, since a
/// lane that waits at one may meet the others at another.
Barriers convergentWarpBarriersOf(ProofLaunch& launch);

Claim shareWarp(const AnyThread& first, const AnyThread& second, ProofLaunch& launch);

} // namespace cudalint
