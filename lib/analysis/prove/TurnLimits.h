#pragma once

#include "solver/Integers.h"

#include <llvm/Analysis/LoopInfo.h>

namespace cudalint {

class ProofLaunch;

/// How far each loop can get under one launch, as far as the spans of its tests show it. That settles most
/// indices into small arrays with no question to the solver.
class TurnLimits {
public:
  explicit TurnLimits(ProofLaunch& launch) : launch_(launch) {}

  /// The turns, counted from 0, in which a thread can get to that block of the loop.
  Bounds at(const llvm::BasicBlock* block, const llvm::Loop& loop);
  /// Those in which it can leave.
  Bounds ofLast(const llvm::Loop& loop);

private:
  struct Limit {
    /// No thread passes the test at the end of `exiting` in that turn.
    double turn = INFINITY;
    const llvm::BasicBlock* exiting = nullptr;
    /// And none leaves before.
    bool isExact = false;
  };

  Limit limitOf(const llvm::Loop& loop);
  Limit limitBy(const llvm::BasicBlock* exiting, const llvm::Loop& loop);

  ProofLaunch& launch_;
  llvm::DenseMap<const llvm::Loop*, Limit> limits_;
};

} // namespace cudalint
