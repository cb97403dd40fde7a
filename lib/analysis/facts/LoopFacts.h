#pragma once

#include "analysis/facts/Dependences.h"

#include <llvm/ADT/MapVector.h>

namespace cudalint {

struct LoopFacts {
  /// Header phis that each turn moves by the same amount.
  llvm::SmallVector<const llvm::PHINode*> counters;
  /// Comparisons of values that move with the counters. Until one flips, all turns take the same path.
  llvm::SmallVector<const llvm::ICmpInst*> tests;
  /// An exit that neither a test nor data decides, so that no turn may be skipped.
  bool hasIrregularExit = false;
  /// It tests an index that is no counter, which is stale once turns have been skipped.
  bool testsIrregularState = false;
  bool hasDataBranch = false;
  /// It has an exit that constants alone decide; and, if that is a plain count, after how many turns.
  bool hasConstantLength = false;
  std::optional<uint64_t> tripCount;
  /// The source asks for it to be unrolled, or not to be.
  std::optional<bool> unrollPragma;
  /// Divisions, each of which the compiler expands, in one turn, with inner loops unrolled.
  uint64_t expansions = 0;
  /// It waits for another thread to change memory; and does so by reading alone.
  bool spins = false;
  bool polls = false;
  /// That memory is global, so that another block may change it.
  bool awaitsGrid = false;
  /// Other warps take part in each turn.
  bool synchronizes = false;
  /// They do so through memory, whose count of phases would fall behind if turns were skipped.
  bool synchronizesThroughMemory = false;
  /// Some of that memory is the block's own.
  bool pollsSharedMemory = false;
  /// It uses a barrier that counts arrivals, which would fall behind too.
  bool countsPhases = false;
  /// It commits or waits for asynchronous work, and is more than a retry.
  bool isPipeline = false;
  /// The wait at an mbarrier that it tries until that succeeds, if it does nothing else.
  const llvm::Instruction* retriedWait = nullptr;

  /// Whether the compiler will unroll it completely.
  bool unrolls() const;
};

using LoopTable = llvm::MapVector<const llvm::Loop*, LoopFacts>;

/// Outer loops first.
LoopTable describeLoops(const Structure& structure, const Dependences& dependences);

} // namespace cudalint
