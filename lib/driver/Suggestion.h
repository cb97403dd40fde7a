#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace cudalint {

/// "; did you mean 'x'?" for the known name nearest to `typed`, or nothing if none is near.
std::string didYouMean(llvm::StringRef typed, llvm::ArrayRef<llvm::StringRef> known);

} // namespace cudalint
