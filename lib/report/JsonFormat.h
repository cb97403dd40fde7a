#pragma once

#include "model/results/LintResult.h"
#include "report/OutputOptions.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint::report {

void printJson(const LintResult& result, const OutputOptions& options, llvm::raw_ostream& out);

} // namespace cudalint::report
