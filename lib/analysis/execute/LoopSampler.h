// A long loop is not run in full. Its counters move by a fixed amount, so once two turns have shown how each
// of its tests moves, the turns up to the next change in any of them can be skipped. That always leaves the
// last turn, and each turn in which a guard starts or stops holding.
#pragma once

#include "analysis/execute/Memory.h"

namespace cudalint {

class LoopSampler {
public:
  LoopSampler(RunState& state, Memory& memory) : state_(state), memory_(memory) {}

  void enter(uint32_t loop, LaneMask lanes);
  /// The loop polls a counter that lacks what the blocks that are not run added, and so may show anything.
  bool awaitsAbsentBlocks(uint32_t loop) const;
  /// A comparison that is one of a loop's tests has been computed.
  void recordTrend(const Step& test, LaneMask lanes);
  /// Takes lanes along a back edge, perhaps by many turns at once.
  void repeat(const Edge& edge, LaneMask lanes);
  /// Of the lanes that would stay in a loop, those that have had enough turns.
  LaneMask lanesDueToLeave(uint32_t loop, LaneMask lanes, LaneMask decidedByData);
  void leave(uint32_t loop, LaneMask lanes);

private:
  bool isHurried() const;
  bool isHurriedIn(uint32_t loop) const;
  uint64_t turnsToSkip(uint32_t loop, LaneMask lanes);
  uint64_t turnsUntilFlip(uint32_t loop, LaneMask lanes) const;
  void skip(uint32_t loop, uint64_t turns, llvm::ArrayRef<Register> before, LaneMask lanes);
  void cutPhases();
  void setWeight(uint32_t loop, double weight);

  RunState& state_;
  Memory& memory_;
  SkipAgreements gridSkips_;
};

} // namespace cudalint
