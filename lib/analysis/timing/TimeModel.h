// The time of a launch is that of its busiest unit, or that for which its warps wait if too few are resident
// to hide it. docs/estimates.md has the whole model.
#pragma once

#include "gpu/Cards.h"
#include "model/results/Kernel.h"

namespace cudalint {

/// One launch as the model sees it. A cure edits this.
struct Workload {
  struct Item {
    AccessDemand demand;
    MemorySpace space = MemorySpace::Global;
    AccessOp op = AccessOp::Load;
    unsigned array = 0;
  };

  /// The run must have costs.
  Workload(const Kernel& kernel, const Run& run);

  InstructionMix instructions;
  std::vector<Item> accesses;
  std::vector<ArraySpan> arrays;
  double imbalance = 1;
  double flops = 0;
  double blocks = 1;
  unsigned threadsPerBlock = 1;
  uint64_t sharedBytes = 0;
  unsigned registers = 0;
  /// Of each thread, in local memory.
  double localBytes = 0;
};

Estimate estimateOf(const Workload& workload, const gpu::Card& card);

/// What any launch takes, however little it does.
inline constexpr double kLaunchMicroseconds = 2;

} // namespace cudalint
