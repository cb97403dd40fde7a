#pragma once

#include "model/results/Finding.h"
#include "report/SourceLines.h"

namespace cudalint::report {

/// A line without its comments and layout, so that it is the same after reformatting. Baselines store this.
std::string codeOf(llvm::StringRef line);

/// One for each finding, all different, and unchanged when lines move.
std::vector<std::string> fingerprintsOf(llvm::ArrayRef<Finding> findings, const OutputOptions& options);

} // namespace cudalint::report
