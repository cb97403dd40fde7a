// Copies end as late as they can: only when no thread of the cluster can go on. A wait, even one that only
// tests, holds its thread until the phase ends, and fails only if nothing else can happen.
#pragma once

#include "analysis/execute/Memory.h"

namespace cudalint {

class MBarriers {
public:
  MBarriers(RunState& state, Memory& memory) : state_(state), memory_(memory) {}

  /// Each is for lanes of the current warp.
  void initialize(const Step& step, LaneMask lanes);
  void arrive(const Step& step, LaneMask lanes);
  void track(const Step& step, LaneMask lanes);
  void wait(SegmentId id, LaneMask lanes);

  /// Ends the copies that report to the barrier of the current cluster's oldest. False if there is none.
  bool deliver();
  /// Lets the current block's waits fail that no loop merely tries again. False if there is none.
  bool failProbes();
  /// Why a wait of the current warp cannot end.
  BarrierMismatch explain(const Wait& wait);
  /// Lets a wait of the current warp go on; the caller takes it off the warp.
  void answer(const Wait& wait, bool isOver);

private:
  struct Barrier {
    Block* block = nullptr;
    uint64_t pointer = 0;
    ChannelId channel = 0;
    bool isInitialized = false;
    int64_t expected = 0;
    uint64_t phase = 0;

    /// The rest is of the current phase.
    int64_t pending = 0;
    int64_t expectedBytes = 0;
    int64_t deliveredBytes = 0;
    /// A copy of unknown length has ended, which is taken to make up the rest; and the count itself is
    /// unknown.
    bool hasUnsizedCopy = false;
    bool expectsUnknownBytes = false;
    std::optional<OperationId> expecter;
  };

  struct Copy {
    Barrier* barrier = nullptr;
    unsigned cluster = 0;
    unsigned ticket = 0;
    int64_t arrivals = 0;
    std::optional<uint64_t> bytes;
  };

  Barrier& at(uint64_t pointer);
  /// Calls `visit` for each barrier that the lanes name.
  void forEachBarrier(const Step& step, LaneMask lanes, llvm::function_ref<void(Barrier&, LaneMask)> visit);
  void arriveAt(Barrier& barrier, const Step& step, LaneMask lanes);
  BarrierMismatch mismatchAt(BarrierMismatch::Kind kind, const Barrier& barrier, const Step& step,
                             unsigned lane) const;
  void endPhaseIfDue(Barrier& barrier);
  LaneMask lanesPast(const Barrier& barrier, const Wait& wait) const;
  /// Lets those of its lanes go on whose phase is over, and returns whether that is all of them.
  bool admit(const Barrier& barrier, Wait& wait);

  RunState& state_;
  Memory& memory_;
  /// By block and address.
  std::map<std::pair<unsigned, uint64_t>, Barrier> barriers_;
  /// The oldest first.
  std::vector<Copy> inFlight_;
  unsigned tickets_ = 0;
};

} // namespace cudalint
