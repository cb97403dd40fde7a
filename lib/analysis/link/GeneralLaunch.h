// A launch deep in a program has terms and conditions that no solver gets through. These forms of it allow
// all that it does, and more.
#pragma once

#include "analysis/link/IsolatedLaunch.h"
#include "model/device/LoweredKernel.h"

namespace cudalint {

/// Whether its sizes are the end of a long computation.
bool isInvolved(const IsolatedLaunch& isolated);

/// The launch as its own statement sees it. Each size of the block and each argument that is not constant
/// becomes a symbol, and of all else only what can be said in those is kept.
IsolatedLaunch generalFormOf(const IsolatedLaunch& given, llvm::ArrayRef<Slot> slots);

/// Fewer launches that allow all that these do: constants in which they differ become symbols too, and those
/// that are then alike but for their conditions keep the conditions that they share.
std::vector<IsolatedLaunch> generalFormsOf(llvm::ArrayRef<IsolatedLaunch> launches,
                                           llvm::ArrayRef<Slot> slots);

/// Keeps only which pointers share a buffer, and the sizes along y and z that are 1.
IsolatedLaunch withAnySizes(const IsolatedLaunch& given);

} // namespace cudalint
