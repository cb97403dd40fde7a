#pragma once

#include "driver/Lint.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

void printDiffs(llvm::ArrayRef<FileChange> changes, llvm::raw_ostream& out);

/// Saves each changed file, or for standard input prints the text, fixed or not. Returns the failures.
std::vector<std::string> saveChanges(llvm::ArrayRef<FileChange> changes, const LintRequest& request,
                                     llvm::raw_ostream& out);

} // namespace cudalint
