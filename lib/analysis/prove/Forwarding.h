#pragma once

#include "analysis/facts/Structure.h"

namespace cudalint {

/// What a load gives from a member of a local struct that is set once; otherwise null. Such a struct stays in
/// memory only because another of its members is an array, whose indices are taken to stay within it.
const llvm::Value* soleValueOf(const llvm::LoadInst& load, const Structure& structure);

} // namespace cudalint
