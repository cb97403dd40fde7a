// One execution of a kernel under one choice of sizes, and what it showed.
#pragma once

#include "model/device/Memory.h"
#include "model/host/Host.h"
#include "model/results/Faults.h"
#include "model/results/Timing.h"

namespace cudalint {

/// An array, variable or buffer that the kernel can reach.
struct Array {
  std::string name;
  MemorySpace space = MemorySpace::Global;
  std::optional<int64_t> bytes;
  /// Zero if unknown.
  unsigned elementBytes = 0;
  /// Of a declared array, outermost first.
  std::vector<uint64_t> extents;
  /// Of a shared array: how far into the block's shared memory the compiler puts it.
  uint64_t sharedOffset = 0;
  bool isScalar = false;
  bool isDynamicShared = false;
  /// The host can fill it: it is `__constant__`, and not merely `const`.
  bool isHostWritable = false;
  std::optional<BufferId> buffer;
};

/// How a grid's axis was sized: `items` divided by `divisor`.
struct Cover {
  std::string itemsName;
  uint64_t items = 0;
  uint64_t divisor = 0;
};

/// Totals are estimates for the whole grid.
struct AccessCost {
  unsigned array = 0;
  double requests = 0;
  double lanes = 0;
  double distinctAddresses = 0;
  /// Sectors, wavefronts or constant addresses.
  double transactions = 0;
  double idealTransactions = 0;
  /// Requests whose address depends on data, and those of them in which it differs between lanes.
  double dataRequests = 0;
  double scatteredRequests = 0;
  DataControl control = DataControl::None;
  /// Bytes between neighbouring lanes in the costliest request, and between one lane's successive requests.
  int64_t laneStride = 0;
  int64_t turnStride = 0;
  /// Bytes between the places of one thread and the next along y, in its block or in the next.
  int64_t rowStride = 0;
  /// Of the bytes in the sectors that it fetches, the share that its warp uses in any access of its kind.
  double usedShare = 1;
  /// Shared memory: the aligned bytes around it that each lane also touches, up to 16.
  unsigned mergeableBytes = 0;
  /// Wavefronts over the ideal, were the costliest request merged with those neighbours; zero if it has none.
  double mergedConflict = 0;
  /// How often one block asks for each byte that this load reads.
  double reuse = 1;
  /// The lowest place that a lane accesses for any data.
  std::optional<int64_t> firstOffset;
  int64_t lowestOffset = 0;
  int64_t highestOffset = 0;
  /// The costliest first.
  std::vector<LaneSample> samples;

  double perRequest() const { return transactions / requests; }
  double idealPerRequest() const { return idealTransactions / requests; }
  bool isMeasured() const { return requests > 0 && dataRequests == 0; }
};

struct BranchCost {
  double executions = 0;
  double splits = 0;
  /// Splits with several lanes on each side, interleaved.
  double interleavedSplits = 0;
  /// Instructions run for each side while the warp is split, weighted by their cost.
  std::array<double, 2> work{};
  std::array<double, 2> lanes{};
  uint32_t sampleMask = 0;
};

struct Costs {
  /// By AccessId and OperationId.
  std::vector<AccessCost> accesses;
  std::vector<BranchCost> branches;
  double flops = 0;
  double warps = 0;
  Demands demands;
};

/// Where a size of a launch comes from.
enum class SizeOrigin : uint8_t {
  /// It rests on a value that the analysis chose.
  Chosen,
  /// A default or a stated bound gives it.
  Stated,
  Constant,
};

/// What --why-not and the dumps tell of a run.
struct RunLog {
  /// Why these sizes were chosen.
  std::string purpose;
  std::vector<Dim3> blocks;
  std::vector<AccessId> reached;
  std::vector<Ruling> rulings;
  uint64_t steps = 0;
  /// A digest of what it left in global memory.
  uint64_t memory = 0;
};

/// A size that a kernel takes in steps of `divisor`.
struct TiledSize {
  /// As the kernel spells it.
  std::string name;
  uint64_t divisor = 0;

  auto operator<=>(const TiledSize&) const = default;
};

struct LaunchOrigins {
  SizeOrigin grid = SizeOrigin::Chosen;
  SizeOrigin block = SizeOrigin::Chosen;
  SizeOrigin sharedBytes = SizeOrigin::Chosen;
  SizeOrigin cluster = SizeOrigin::Chosen;
};

/// A slip in how the block's size is computed, which shows only for large sizes.
enum class BlockMistake : uint8_t {
  None,
  /// It is the quotient that the grid should be, and the grid is its divisor.
  Swapped,
  /// It is the number of items that the grid is sized to cover.
  ItemCount,
};

/// The least sizes at which a launch is refused.
struct LaunchLimit {
  /// Absent if the block is what grows.
  std::optional<unsigned> gridAxis;
  uint64_t most = 0;
  std::string values;
};

struct Run {
  /// Index into the host's launches; absent if none is in sight.
  std::optional<unsigned> launch;
  Dim3 grid;
  Dim3 block;
  /// Absent if neither the kernel nor the launch names one.
  std::optional<Dim3> cluster;
  /// The first grid barrier that it got to.
  std::optional<OperationId> gridBarrier;
  uint64_t sharedBytes = 0;
  std::optional<uint64_t> sharedBytesAllowed;
  LaunchOrigins origins;
  std::array<std::optional<Cover>, kAxes> covers;
  BlockMistake blockMistake = BlockMistake::None;
  /// The values chosen for what the source leaves open: "n = 257, rows = 3".
  std::string values;
  /// In one run of a launch, and only on request.
  std::optional<LaunchLimit> limit;

  /// Empty if it was not executed.
  std::vector<Array> arrays;
  Faults faults;
  /// Where it passes the data, but would not with round sizes: those that are no multiples of their tiles.
  std::vector<TiledSize> raggedSizes;
  /// Present in one run of each launch.
  std::optional<Costs> costs;
  /// Only when somebody asks to see inside.
  std::optional<RunLog> log;

  uint64_t warpsPerBlock() const { return (block.count() + 31) / 32; }
};

} // namespace cudalint
