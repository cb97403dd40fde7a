#pragma once

#include "model/results/LintResult.h"
#include "report/OutputOptions.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

enum class Format : uint8_t { Text, Concise, Json, Sarif, GitHub, GitLab };

/// Prints in the order of `result`. Its remarks and failures are the caller's to print.
void printFindings(const LintResult& result, Format format, const OutputOptions& options,
                   llvm::raw_ostream& out);

} // namespace cudalint
