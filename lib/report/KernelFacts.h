// What the terminal report and the page both say about a kernel.
#pragma once

#include "gpu/Occupancy.h"
#include "model/results/LintResult.h"
#include "report/OutputOptions.h"

namespace cudalint::report {

struct Fact {
  llvm::StringRef label;
  std::string text;
};

/// Its status unless analysed, its launch, what was assumed, occupancy, resources, arithmetic per byte,
/// coverage and gaps.
std::vector<Fact> factsOf(const KernelReport& kernel, const OutputOptions& options);

const gpu::Limits& limitsOf(const KernelReport& kernel);

/// Nothing if the launch is unknown.
std::optional<gpu::Occupancy> occupancyOf(const KernelReport& kernel);

/// "memory" or "compute"; empty for a kernel that does no work of either kind.
llvm::StringRef bottleneckOf(const KernelReport& kernel);

} // namespace cudalint::report
