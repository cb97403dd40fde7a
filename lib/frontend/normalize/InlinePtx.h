#pragma once

#include "model/device/LoweredKernel.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace cudalint {

/// Replaces an asm statement with the IR and primitives that its instructions stand for.
void translateInlinePtx(llvm::CallInst& call, std::vector<Gap>& gaps);

} // namespace cudalint
