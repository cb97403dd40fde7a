#pragma once

#include "driver/Lint.h"
#include "model/results/LintResult.h"
#include "report/OutputOptions.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// Says nothing if there were none.
void printAppliedFixes(const FixResult& outcome, bool isDiff, llvm::raw_ostream& out);

/// The closing lines of a run over `files` files.
void printSummary(const LintResult& result, size_t files, const OutputOptions& options,
                  llvm::raw_ostream& out);

} // namespace cudalint
