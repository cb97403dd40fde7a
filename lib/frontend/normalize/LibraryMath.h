#pragma once

#include "frontend/normalize/PrimitiveBuilder.h"

namespace cudalint {

/// Plain IR for the libdevice functions and NVVM intrinsics that indices are computed with; otherwise null.
/// `name` comes without its `__nv_` or `llvm.nvvm.`.
llvm::Value* exactMath(llvm::StringRef name, llvm::CallInst& call, PrimitiveBuilder& builder);

} // namespace cudalint
