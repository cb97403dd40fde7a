#pragma once

#include "model/device/LoweredKernel.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace cudalint {

/// True for the few library functions that are understood by name, and must not be inlined.
bool isKnownByName(const llvm::Function& function);

/// Replaces every call that is left after inlining with plain IR and primitives.
void translateCalls(llvm::Function& kernel, std::vector<Gap>& gaps);

} // namespace cudalint
