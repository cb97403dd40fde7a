#pragma once

#include "analysis/execute/RunState.h"

namespace cudalint {

/// Holds threads at the barriers of a block, a cluster and the grid until all have come. Threads that have
/// left the kernel hold nobody up, except that a barrier with a count still lacks a warp that has left whole.
class Barriers {
public:
  explicit Barriers(RunState& state) : state_(state) {}

  /// Lanes of the current warp, all with the same barrier.
  void arrive(SegmentId id, LaneMask lanes, uint64_t barrier);
  void arriveInCluster(const Step& step, LaneMask lanes);
  void waitInCluster(SegmentId id, LaneMask lanes);

  /// Each returns whether any thread can go on.
  bool releaseInBlock();
  bool releaseInCluster();
  bool releaseInGrid();

  /// Why a wait of the current warp at one of these barriers cannot end.
  BarrierMismatch explain(const Wait& wait);
  /// Forgets the arrivals in the current block, whose threads are let go by force.
  void reset();

private:
  /// One round of a barrier with a count.
  struct Round {
    uint64_t expected = 0;
    /// A warp counts as 32 threads, once all of its lanes that still run have come.
    uint64_t arrived = 0;
    uint32_t countedWarps = 0;
    std::array<LaneMask, kLanes> uncountedLanes{};
    OperationId first = 0;
    bool hasWaiter = false;
  };

  struct Named {
    ChannelId channel = 0;
    Round round;
  };

  struct OfCluster {
    ChannelId channel = 0;
    /// By rank and warp: the lanes that have arrived in this phase.
    std::map<std::pair<unsigned, unsigned>, LaneMask> arrived;
    /// Those that arrived in a phase that has ended, and have not waited since.
    std::map<std::pair<unsigned, unsigned>, LaneMask> free;
  };

  void arriveWithCount(SegmentId id, LaneMask lanes, uint64_t barrier, uint64_t expected);
  bool countWarp(uint64_t barrier, Named& named, const Warp& warp);
  void release(Wait::Reason reason, uint64_t barrier, uint32_t warps, std::optional<ChannelId> channel);
  OfCluster& ofCluster();
  BarrierMismatch mismatchAt(BarrierMismatch::Kind kind, SegmentId id, LaneMask lanes) const;

  RunState& state_;
  /// By block and id.
  std::map<std::pair<unsigned, uint64_t>, Named> named_;
  std::map<unsigned, OfCluster> clusters_;
};

} // namespace cudalint
