// Runs chosen blocks of a launch, a warp at a time, and tells its observers what happens. It judges nothing
// and never forks. Work is bounded by counts of steps, never by the clock.
#pragma once

#include "analysis/execute/Interpreter.h"

namespace cudalint {

class Executor {
public:
  Executor(const Program& program, const KernelFacts& facts, const Kernel& kernel, const ExecutionPlan& plan);

  const RunState& state() const { return state_; }
  const Memory& memory() const { return memory_; }
  void addObserver(Observer& observer);

  /// Runs a block, with its cluster, until it ends or needs another, unless it has run or earlier ones have
  /// taken too long.
  void runBlock(const PlannedBlock& planned);
  /// Runs the blocks that wait for each other to their end.
  void finish();

private:
  Dim3 groupOfBlocks() const;
  Block* startCluster(const Dim3& member);
  void startBlock(const Dim3& place, unsigned cluster);
  bool advance(Block& member);
  bool unblock();
  bool breakBarriers();
  BarrierMismatch explainDeadlock();
  void runWarp(Warp& warp);
  bool resume(Warp& warp, Wait::Reason reason, bool isForced = false) const;
  bool startAwaitedBlocks();
  bool letOtherBlocksArrive();
  bool releaseSpinners();
  void breakDeadlock();

  RunState state_;
  Memory memory_;
  Barriers barriers_;
  MBarriers mbarriers_;
  WarpFunctions warpFunctions_;
  Interpreter interpreter_;
  /// The registers of finished warps.
  std::vector<std::vector<Register>> spareRegisters_;
};

} // namespace cudalint
