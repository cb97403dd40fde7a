#pragma once

#include "analysis/prove/ProofLaunch.h"
#include "analysis/prove/Verdicts.h"

namespace cudalint {

/// A simple test of the sizes that go into the failure's accesses, under which `isProved` holds; or nothing.
std::string findMissingCondition(ProofLaunch& launch, const Failure& failure,
                                 llvm::function_ref<bool()> isProved);

} // namespace cudalint
