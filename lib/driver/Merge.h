#pragma once

#include "model/results/LintResult.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// Keeps what a unit says of the `files` that it includes: their kernels, the findings in them, and those in
/// other headers that their kernels call into. Nothing is kept of the `includer` itself.
void restrictTo(LintResult& unit, llvm::ArrayRef<std::string> files, const std::string& includer);

/// Joins the results of several units. What two units say of a header that they share is said once, and a
/// kernel that one unit examined is not reported as skipped because another could not.
LintResult mergeResults(std::vector<LintResult> units);

} // namespace cudalint
