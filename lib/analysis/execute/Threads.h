// The state of the threads being run.
#pragma once

#include "analysis/execute/Lanes.h"
#include "analysis/execute/WordStore.h"

#include <map>

namespace cudalint {

/// Lanes that stand at the start of one segment.
struct LaneGroup {
  SegmentId segment = 0;
  LaneMask lanes = 0;
  bool isPastSync = false;
};

struct Wait {
  enum class Reason : uint8_t {
    /// One for all threads of the block; and one with a count.
    Barrier,
    NamedBarrier,
    GridBarrier,
    ClusterBarrier,
    MBarrier,
    WarpFunction,
    /// Until memory changes.
    Spin,
    /// Until the blocks that are not run are taken to arrive.
    Arrivals,
    /// Until the other warps have had a turn.
    Yield,
  };

  Reason reason = Reason::Barrier;
  SegmentId segment = 0;
  LaneMask lanes = 0;
  /// The barrier's id or address, the function's mask, or the version of memory that was seen.
  uint64_t key = 0;

  /// The lanes only let others run, and are held by no barrier or warp function.
  bool isPause() const {
    return reason == Reason::Spin || reason == Reason::Arrivals || reason == Reason::Yield;
  }
};

struct LoopState {
  uint32_t entries = 0;
  /// How many turns were run; and how many the loop has taken, with those that were skipped.
  uint32_t turn = 0;
  uint64_t position = 0;
  uint64_t stepsAtEntry = 0;
  uint64_t memoryVersion = 0;
  /// The last turn found memory as the one before it had.
  bool wasIdle = false;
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
  static constexpr unsigned kLevels = static_cast<unsigned>(DataControl::Selective);

  /// For each level above none, the lanes that are at it or above, and where that ends for each.
  std::array<LaneMask, kLevels> lanesAt{};
  std::array<std::array<SegmentId, kLanes>, kLevels> until{};
  std::array<SegmentId, kLanes> latestBranch{};

  LaneMask controlled() const { return lanesAt[0]; }
  DataControl of(unsigned lane) const {
    return static_cast<DataControl>((lanesAt[0] >> lane & 1) + (lanesAt[1] >> lane & 1) +
                                    (lanesAt[2] >> lane & 1));
  }
  void enter(LaneMask lanes, SegmentId branch, SegmentId rejoin, DataControl selectivity);
  void leaveAt(LaneMask lanes, SegmentId segment);
};

/// Lanes that an undefined value has sent down one side of a choice, so that what they pick is undefined too.
struct PoisonedChoice {
  LaneMask lanes = 0;
  PoisonId poison = 0;
  SegmentId until = 0;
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
  PoisonedChoice poisonedChoice;
  /// The segment in which each lane last wrote memory that others can see.
  std::array<SegmentId, kLanes> lastEffect{};

  std::vector<LoopState> loops;
  std::map<uint32_t, TestTrend> trends;
  /// By loop, for pipelines: the turn that each lane is in, with those that were skipped.
  std::map<uint32_t, std::array<uint32_t, kLanes>> laneTurns;
  double weight = 1;
  uint64_t steps = 0;

  LaneMask running() const { return existing & ~exited; }
  void makeReady(LaneGroup group);
  LaneMask lanesWhere(llvm::function_ref<bool(const Wait&)> predicate) const;
};

/// How many turns of a loop to skip, by loop, entry and turn. All warps that meet in it must skip alike.
using SkipAgreements = std::map<std::array<uint32_t, 3>, uint64_t>;

struct Block {
  unsigned index = 0;
  Dim3 place;
  /// The index of its cluster's first block, and its rank there. Blocks that never meet are run alone.
  unsigned cluster = 0;
  unsigned rank = 0;
  std::vector<Warp> warps;
  WordStore shared;
  /// Shared arrays that unseen writes may have changed.
  llvm::SmallDenseSet<unsigned, 4> clobbered;
  SkipAgreements skips;
  /// By loop and entry: whether it is cut as early as it can be.
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, bool> hurries;

  bool isFinished() const {
    return llvm::all_of(warps, [](const Warp& warp) { return warp.running() == 0; });
  }
};

} // namespace cudalint
