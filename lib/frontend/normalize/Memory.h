// Rewrites that leave a kernel with nothing but plain loads and stores.
#pragma once

#include "model/device/LoweredKernel.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cudalint {

/// Replaces the arguments with Parameter calls, one per scalar, and returns their unnamed slots.
std::vector<Slot> splitParameters(llvm::Function& kernel);

/// The analysis tells only so many slots apart, and a struct of tensor maps has hundreds, mostly padding.
void dropUnreadMembers(llvm::Function& kernel, std::vector<Slot>& slots);

/// SROA would turn `float r[4]; r[4] = x` into nothing. Keeps such arrays in memory, where the fault shows.
void keepOverrunArrays(llvm::Function& function);

/// Keeps the arrays whose address is stored from being promoted, until the returned calls are erased.
llvm::SmallVector<llvm::Instruction*> pinStoredArrays(llvm::Function& function);

/// Keeps the user's loads whose value is never used, since they can still race or overrun.
void keepUnusedLoads(llvm::Function& kernel);

/// Splits memcpy and memset into the widest pieces that their alignment allows, as the compiler does.
void expandMemoryIntrinsics(llvm::Function& kernel);

} // namespace cudalint
