#pragma once

#include "model/results/LintResult.h"
#include "report/html/Html.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint::report {

/// A point for each kernel that computes and moves data; empty if none does.
Html rooflineOf(llvm::ArrayRef<KernelReport> kernels);

} // namespace cudalint::report
