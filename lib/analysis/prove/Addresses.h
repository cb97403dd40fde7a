#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Value.h>

#include <optional>

namespace cudalint {

/// A pointer that has been made of an integer, as inline PTX does with those into shared memory.
struct RebuiltPointer {
  const llvm::Value* base = nullptr;
  /// Integers that have been added to it on the way.
  llvm::SmallVector<const llvm::Value*, 2> offsets;
};

std::optional<RebuiltPointer> rebuiltPointerOf(const llvm::Value& pointer);

} // namespace cudalint
