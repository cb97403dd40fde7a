// The state of the threads being run. Time is a counter that ticks at every access and meeting; an access is
// ordered before a thread's next one if it is older than what that thread has synchronised with.
#pragma once

#include "analysis/execute/Lanes.h"
#include "analysis/execute/Shadow.h"

#include <map>

namespace cudalint {

/// Lanes that stand at the start of one segment.
struct LaneGroup {
  SegmentId segment = 0;
  LaneMask lanes = 0;
  bool isPastMeeting = false;
};

struct Wait {
  enum class Reason : uint8_t {
    Barrier,
    GridBarrier,
    WarpFunction,
    /// Until memory changes.
    Spin,
    /// Until the other warps have had a turn.
    Yield,
  };

  Reason reason = Reason::Barrier;
  SegmentId segment = 0;
  LaneMask lanes = 0;
  /// The barrier's id, the function's mask, or the version of memory that was seen.
  uint64_t key = 0;
};

struct LoopState {
  uint32_t entries = 0;
  uint32_t turn = 0;
  uint64_t stepsAtEntry = 0;
  uint64_t memoryVersion = 0;
  /// How many turns the current one stands for.
  double weight = 1;
};

/// The difference between the operands of a loop test, and its change from turn to turn.
struct TestTrend {
  std::array<int64_t, kLanes> difference{};
  std::array<int64_t, kLanes> change{};
  uint32_t entry = 0;
  uint32_t turn = 0;
  LaneMask seen = 0;
  LaneMask hasChange = 0;
};

/// Lanes that a branch on data has sent where they are.
struct DataControls {
  LaneMask controlled = 0;
  LaneMask selective = 0;
  std::array<SegmentId, kLanes> until{};
  std::array<SegmentId, kLanes> selectiveUntil{};
  std::array<SegmentId, kLanes> latestBranch{};

  DataControl of(unsigned lane) const {
    return hasLane(selective, lane)    ? DataControl::Selective
           : hasLane(controlled, lane) ? DataControl::Open
                                       : DataControl::None;
  }
  void enter(LaneMask lanes, SegmentId branch, SegmentId rejoin, DataControl selectivity);
  void leaveAt(LaneMask lanes, SegmentId segment);
};

/// What a thread has learned, through atomics and named barriers, to be over.
struct Horizon {
  Time inBlock = 0;
  Time inGrid = 0;

  void include(const Horizon& other) {
    *this = {std::max(inBlock, other.inBlock), std::max(inGrid, other.inGrid)};
  }
};

struct OpenSplit {
  OperationId branch = 0;
  SegmentId rejoin = 0;
  std::array<LaneMask, 2> sides{};
};

struct Warp {
  unsigned index = 0;
  LaneMask existing = 0;
  LaneMask exited = 0;
  /// Those of them that were still running at the last barrier.
  LaneMask exitedSinceBarrier = 0;
  /// They leave their loop at its next exit.
  LaneMask mustLeaveLoop = 0;
  std::vector<Register> registers;
  /// The latest segment first.
  llvm::SmallVector<LaneGroup, 4> ready;
  llvm::SmallVector<Wait, 2> waits;

  /// The granules of the local arrays.
  std::vector<Register> stack;

  DataControls controls;
  std::array<SegmentId, kLanes> lastEffect{};
  std::array<Horizon, kLanes> horizons{};
  /// When all lanes last met, and when each pair did; the latter is empty until only some do.
  Time allMetAt = 0;
  std::vector<Time> pairMetAt;

  std::vector<LoopState> loops;
  std::map<uint32_t, TestTrend> trends;
  llvm::SmallVector<OpenSplit, 4> splits;
  double weight = 1;
  uint64_t steps = 0;

  LaneMask running() const { return existing & ~exited; }
  void makeReady(LaneGroup group);
  /// Orders what those lanes have done before what they do next.
  void synchronize(LaneMask lanes, Time now);
};

/// How many turns of a loop to skip, by loop, entry and turn. All warps that meet in it must skip alike.
using SkipAgreements = std::map<std::array<uint32_t, 3>, uint64_t>;

struct Block {
  unsigned index = 0;
  Dim3 place;
  std::vector<Warp> warps;
  Shadow shared;
  /// Shared arrays that unseen writes may have changed.
  llvm::SmallDenseSet<unsigned, 4> smudged;
  Time barrierAt = 0;
  /// Threads that have arrived at each named barrier without waiting.
  std::map<uint64_t, uint64_t> arrivals;
  SkipAgreements skips;

  bool isFinished() const {
    return llvm::all_of(warps, [](const Warp& warp) { return warp.running() == 0; });
  }
};

} // namespace cudalint
