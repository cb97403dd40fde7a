#pragma once

#include "model/results/Run.h"

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class DataLayout;
class Function;
class Value;
} // namespace llvm

namespace cudalint {

/// The space of an alloca, a global variable or any other pointer.
MemorySpace spaceOf(const llvm::Value& object);

/// The copy of a struct parameter, or the constant that initialises a local array.
bool isCompilerMade(const llvm::Value& object);

/// Where each static shared array of a kernel starts. The compiler lays them out in the order of their
/// declarations, each at its own alignment.
llvm::DenseMap<const llvm::Value*, uint64_t> sharedOffsetsOf(const llvm::Function& kernel);

/// An alloca or a global variable, under the name that the user gave it.
Array describeVariable(const llvm::Value& variable, const llvm::DataLayout& layout);

} // namespace cudalint
