#pragma once

#include "model/results/LintResult.h"
#include "report/OutputOptions.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// What --report prints: each kernel's launch, occupancy, arithmetic per byte and accesses, worst first.
void printKernelTable(const LintResult& result, const OutputOptions& options, llvm::raw_ostream& out);

} // namespace cudalint
