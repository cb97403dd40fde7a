#pragma once

#include "analysis/prove/Verdicts.h"
#include "model/results/Ledger.h"
#include "model/results/Run.h"
#include "solver/Solver.h"

namespace cudalint {

/// What one kernel under one launch comes to.
struct Examination {
  /// Smallest sizes first. `Run::launch` is absent, and buffers are numbered as in the isolated launch.
  std::vector<Run> runs;
  Ledger ledger;
  /// Some run looked for faults; or none can, as the conditions for the launch contradict each other.
  bool hasRun = false;
  bool isImpossible = false;
  /// Warp instructions.
  uint64_t steps = 0;
  SolverWork solverWork;
};

/// By the fingerprint of a kernel, and one of all else that the value depends on.
template <typename Value>
using KernelTable = std::map<std::pair<uint64_t, uint64_t>, Value>;

/// What is cached of a file's kernels.
struct Examinations {
  KernelTable<Examination> launches;
  KernelTable<Verdicts> proofs;
};

} // namespace cudalint
