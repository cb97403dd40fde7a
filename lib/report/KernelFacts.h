// What the terminal report and the page both say about a kernel.
#pragma once

#include "gpu/Occupancy.h"
#include "model/results/LintResult.h"
#include "report/OutputOptions.h"

#include <llvm/ADT/ArrayRef.h>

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

/// A launch under the two roofs of a card: its DRAM bandwidth, and its peak rate of single-precision FLOP.
struct RooflinePlace {
  /// FLOP per byte: the launch's, and that at which the roofs meet.
  double intensity = 0;
  double ridge = 0;
  /// Of the peak rate: what it reaches, and the most that its intensity allows.
  double share = 0;
  double roof() const { return std::min(1.0, intensity / ridge); }
};

/// Nothing without floating-point work or DRAM traffic.
std::optional<RooflinePlace> rooflinePlaceOf(const KernelReport& kernel);

/// "proved", or why not and where.
std::string describeProof(const Proof& proof, const OutputOptions& options);

std::vector<const KernelReport*> slowestFirst(llvm::ArrayRef<KernelReport> kernels);

} // namespace cudalint::report
