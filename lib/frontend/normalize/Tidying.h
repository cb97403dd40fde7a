// Simplifications that never merge, move or drop a memory access or a barrier, as LLVM's own passes would.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class Function;
} // namespace llvm

namespace cudalint {

/// Folds constant branches, drops dead blocks and joins straight ones.
void tidyControlFlow(llvm::Function& function);

/// Turns each branch to a failed assertion or a trap into the promise that it is not taken.
void turnAssertionsIntoAssumptions(llvm::Function& kernel);

/// Computes each pure value once, outside the loops that it does not depend on. Needs loop preheaders.
void shareAndHoistValues(llvm::Function& kernel);

/// Drops the frames of system code from every debug location.
void keepUserLocations(llvm::Function& kernel, llvm::function_ref<bool(llvm::StringRef)> isUserFile);

} // namespace cudalint
