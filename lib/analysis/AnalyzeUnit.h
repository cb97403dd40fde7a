#pragma once

#include "analysis/Examinations.h"
#include "analysis/Options.h"
#include "analysis/link/IsolatedLaunch.h"
#include "model/device/LoweredKernel.h"
#include "model/results/Outcome.h"
#include "model/results/Unit.h"
#include "model/source/Fix.h"

namespace cudalint {

struct UnitWork {
  /// Pairs of a kernel and a launch: all, and those that an earlier run had left in the cache.
  uint64_t examinations = 0;
  uint64_t reused = 0;
  /// Of those that were not reused.
  uint64_t runs = 0;
  uint64_t steps = 0;
  SolverWork solver;
  /// Kernels that were given to the prover, and those of them whose verdicts were in the cache.
  uint64_t proofs = 0;
  uint64_t reusedProofs = 0;
};

/// Examines each kernel that has been lowered under each of its launches, and fills in its model. If given,
/// `cached` holds an earlier run's examinations, and afterwards this run's.
UnitWork analyzeUnit(Unit& unit, llvm::ArrayRef<LoweredKernel> lowered,
                     llvm::function_ref<LaunchHint(const Kernel&)> hintFor, const AnalysisOptions& options,
                     Examinations* cached);

/// Of each kernel that the comparison names, under its first few launches.
std::vector<Outcome> outcomesOf(const Unit& unit, llvm::ArrayRef<LoweredKernel> lowered,
                                llvm::function_ref<LaunchHint(const Kernel&)> hintFor,
                                const Comparison& comparison);

} // namespace cudalint
