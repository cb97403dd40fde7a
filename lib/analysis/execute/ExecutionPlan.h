// Running a kernel once: what goes in, and what the run did. Whether that was right is for observers to say.
#pragma once

#include "analysis/execute/Program.h"

#include <map>

namespace cudalint {

struct Argument {
  uint64_t value = 0;
  bool isTainted = false;
};

struct PlannedBlock {
  Dim3 place;
  /// It is run whatever the earlier blocks have cost.
  bool isRequired = false;
};

/// The way that a branch goes wherever made-up data would decide it.
struct ForcedSide {
  bool holds = true;
  DataControl control = DataControl::Open;

  bool operator==(const ForcedSide&) const = default;
};

/// Choices that bring a run to a place that it would otherwise pass by.
struct Steering {
  /// What a load gives, whatever it reads.
  std::map<AccessId, uint64_t> loads;
  std::map<OperationId, ForcedSide> sides;
  /// By loop, a turn that must not be skipped.
  std::map<uint32_t, uint64_t> turns;

  bool operator==(const Steering&) const = default;
};

/// Names the bytes of an array in a way that outlasts a change of the kernel or of the data's layout.
struct StableLayout {
  uint64_t start = 0;
  /// Elements of this size count as lying `stride` apart.
  int64_t elementBytes = 1;
  int64_t stride = 1;
};

struct ExecutionPlan {
  Dim3 grid;
  Dim3 block;
  Dim3 cluster;
  /// Null's array, then the program's storage, then the buffers. Pointers name an array by its index here.
  std::vector<Array> arrays;
  /// By slot.
  std::vector<Argument> arguments;
  /// The first stands for all blocks that are not run.
  std::vector<PlannedBlock> blocks;
  Steering steering;
  unsigned seed = 0;
  bool measuresCosts = false;
  /// False if its sizes and strides are such that no fault but an overflow would mean anything.
  bool seeksFaults = true;
  /// Loops are cut as early as they can be.
  bool isHurried = false;
  /// Later warps run before earlier ones.
  bool isReversed = false;
  /// Warp instructions, after which the run stops.
  uint64_t mostSteps = 6'000'000;
  /// By array. With these, no turn or block is left out, and data is made up by its stable place.
  std::vector<StableLayout> layouts;

  bool isExact() const { return !layouts.empty(); }
};

struct BranchTrace {
  /// Bit `i` is set if a lane took successor `i`.
  uint8_t takenSides = 0;
  bool restsOnData = false;
};

struct Trace {
  /// The plan's, and those that loaded pointers led to.
  std::vector<Array> arrays;
  /// Those that were started, in order.
  std::vector<Dim3> blocks;
  /// By AccessId; the last array is that which it reached most recently.
  std::vector<bool> reachedAccesses;
  std::vector<unsigned> lastArrays;
  /// Those that were reached before any order was forced.
  std::vector<bool> orderedAccesses;
  /// The first that a thread got to.
  std::optional<OperationId> gridBarrier;
  /// By OperationId.
  std::vector<BranchTrace> branches;
  /// By loop: the most times that a warp went back to its head; and whether turns were left out.
  std::vector<uint32_t> repeats;
  std::vector<bool> cutLoops;
  /// The sizes break one of the kernel's own assertions, so that nothing here counts.
  bool breaksAssumption = false;
  bool isStopped = false;
  /// Threads were released by force or have lost count of a barrier's phases, so that from then on who meets
  /// whom proves nothing.
  bool hasForcedOrder = false;
  /// That was only to save time, in a long loop.
  bool hasCutPhases = false;
  /// Waits on global memory have ended as if the blocks that are not run had arrived.
  bool assumesArrivals = false;
  std::vector<LedgerEntry> gaps;
  uint64_t steps = 0;
};

} // namespace cudalint
