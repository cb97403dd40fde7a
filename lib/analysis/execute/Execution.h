// Running a kernel once: what goes in and what comes out.
#pragma once

#include "analysis/execute/Program.h"

namespace cudalint {

struct Argument {
  uint64_t value = 0;
  bool isMadeUp = false;
};

struct PlannedBlock {
  Dim3 place;
  /// It is run whatever the earlier blocks have cost.
  bool isRequired = false;
};

struct ExecutionPlan {
  Dim3 grid;
  Dim3 block;
  /// Null's array, then the program's storage, then the buffers. Pointers name an array by its index here.
  std::vector<Array> arrays;
  /// By slot.
  std::vector<Argument> arguments;
  /// The first stands for all blocks that are not run.
  std::vector<PlannedBlock> blocks;
  unsigned seed = 0;
  bool measuresCosts = false;
};

/// The part of an array that one access reaches in one block, leaving out addresses that rest on data.
struct Footprint {
  unsigned array = 0;
  int64_t lowest = INT64_MAX;
  int64_t highest = INT64_MIN;
  /// The thread that gets furthest, counted within its block, and how it gets there.
  unsigned highestThread = 0;
  DataControl control = DataControl::None;

  bool isEmpty() const { return lowest > highest; }
};

/// Plain updates through a loaded index.
struct BlindUpdate {
  Touch touch;
  unsigned array = 0;
  /// Those of the first block that made any.
  std::bitset<1024> threads;
};

struct Execution {
  /// As seen: none is confirmed yet, and none has its assumption.
  Faults faults;
  std::optional<Costs> costs;
  /// The plan's, and those that loaded pointers led to.
  std::vector<Array> arrays;
  /// For each block that was run, by AccessId.
  std::vector<std::pair<Dim3, std::vector<Footprint>>> footprints;
  std::vector<BlindUpdate> blindUpdates;
  /// By AccessId and OperationId.
  std::vector<bool> reachedAccesses;
  /// Bit `i` is set if a lane took successor `i`.
  std::vector<uint8_t> takenSides;
  /// The sizes break one of the kernel's own assertions, so that nothing here counts.
  bool breaksAssumption = false;
  /// Why the run is incomplete; empty if it is not.
  std::string gap;
  uint64_t steps = 0;

  const std::vector<Footprint>* footprintsOf(const Dim3& block) const;
};

Execution execute(const Program& program, const KernelFacts& facts, const Kernel& kernel,
                  const ExecutionPlan& plan);

} // namespace cudalint
