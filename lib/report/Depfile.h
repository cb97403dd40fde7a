#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// A rule in the form that make and Ninja read from compilers.
void printDepfile(llvm::StringRef target, llvm::ArrayRef<std::string> files, llvm::raw_ostream& out);

} // namespace cudalint
