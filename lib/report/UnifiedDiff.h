#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// Prints the lines byte for byte, so that `patch -p0` turns `before` into `after`.
void printUnifiedDiff(llvm::StringRef path, llvm::StringRef before, llvm::StringRef after,
                      llvm::raw_ostream& out);

} // namespace cudalint
