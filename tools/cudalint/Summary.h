#pragma once

#include "checks/Check.h"
#include "model/LintResult.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// The closing lines of a run over `files` files with the checks `selected`.
void printSummary(const LintResult& result, size_t files, llvm::ArrayRef<const Check*> selected,
                  llvm::StringRef workingDirectory, llvm::raw_ostream& out);

} // namespace cudalint
