#pragma once

#include "model/results/LintResult.h"
#include "report/OutputOptions.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// What --html writes: one page that loads nothing and runs no script.
void printHtmlPage(const LintResult& result, const OutputOptions& options, llvm::raw_ostream& out);

} // namespace cudalint
