// A main file whose kernels are all under conditions that do not hold.
#pragma once

#include "frontend/configure/BranchTrials.h"
#include "frontend/lower/KernelCode.h"

namespace cudalint {

/// The names of the kernels that a branch's own code defines.
std::vector<CodeToken> kernelNamesIn(const Branch& branch);

/// The fewest macros that, once defined, would show the most of such a file's kernels; or its launches, if it
/// only includes kernels. Empty if none would.
std::vector<std::string> macrosShowingKernels(BranchTrials& trials, llvm::ArrayRef<EmittedKernel> kernels);

/// The kernels of such a file, each with its condition as the obstacle. None for those under `#if 0`.
std::vector<EmittedKernel> hiddenKernelsOf(BranchTrials& trials, llvm::ArrayRef<EmittedKernel> kernels);

} // namespace cudalint
