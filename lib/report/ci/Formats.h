// The formats that code hosts read.
#pragma once

#include "model/results/LintResult.h"
#include "report/OutputOptions.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint::report {

/// SARIF 2.1.0.
void printSarif(const LintResult& result, const OutputOptions& options, llvm::raw_ostream& out);

/// Workflow commands, which GitHub Actions shows as annotations.
void printGitHub(const LintResult& result, const OutputOptions& options, llvm::raw_ostream& out);

/// A Code Quality report.
void printGitLab(const LintResult& result, const OutputOptions& options, llvm::raw_ostream& out);

} // namespace cudalint::report
