// Short walks back from a value through what it is computed from.
#pragma once

#include "analysis/facts/Structure.h"

#include <llvm/ADT/SetVector.h>

namespace cudalint {

using Slice = llvm::SmallSetVector<const llvm::Value*, 16>;

/// Without the integer conversions around it.
const llvm::Value* withoutCasts(const llvm::Value* value);

/// Whether two values are computed alike. Two loads of one place count as one value.
bool isSameValue(const llvm::Value* first, const llvm::Value* second);

/// A phi at the head of a loop.
bool isLoopCarried(const llvm::Value& value, const Structure& structure);

/// The value and its nearest operands, up to the loads and the loop-carried values among them.
Slice operandSliceOf(const llvm::Value* value, const Structure& structure);

/// The indices that an address grows with, without their casts. In `a[i - 1]`, `i` is not among them.
Slice indicesOf(const llvm::Value* address);

/// The branches that decide whether a block runs, directly or through others.
llvm::SmallSetVector<const llvm::BranchInst*, 8> branchesBefore(const llvm::BasicBlock* block,
                                                                const Structure& structure);

} // namespace cudalint
