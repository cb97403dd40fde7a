// The IR has seen no optimiser. This guesses what one leaves of each block of it: it fuses, hoists out of
// loops, unrolls, and expands divisions and library functions.
#pragma once

#include "analysis/facts/KernelFacts.h"
#include "model/results/Timing.h"

namespace cudalint {

struct MachineCode {
  MachineCode(const KernelFacts& facts, const Kernel& kernel);

  /// For one pass of a warp.
  llvm::DenseMap<const llvm::BasicBlock*, InstructionMix> blocks;
  /// By AccessId: AccessDemand::waitShare.
  std::vector<double> waitShares;
  /// By AccessId: below 1 for a load that is hoisted out of its loop, or that repeats an earlier one.
  std::vector<double> keptShares;
};

} // namespace cudalint
