// One execution of a kernel under one choice of sizes, and what it showed.
#pragma once

#include "model/Dim3.h"
#include "model/Host.h"
#include "model/Memory.h"

namespace cudalint {

/// Index into a kernel's accesses, or into its operations.
using AccessId = unsigned;
using OperationId = unsigned;

struct ThreadId {
  Dim3 block;
  Dim3 thread;

  bool operator==(const ThreadId&) const = default;
};

/// An array, variable or buffer that the kernel can reach.
struct Array {
  std::string name;
  MemorySpace space = MemorySpace::Global;
  std::optional<int64_t> bytes;
  /// Zero if unknown.
  unsigned elementBytes = 0;
  /// Of a declared array, outermost first.
  std::vector<uint64_t> extents;
  bool isScalar = false;
  bool isDynamicShared = false;
  /// The host can fill it: it is `__constant__`, and not merely `const`.
  bool isHostWritable = false;
  std::optional<BufferId> buffer;
};

/// How far data decides whether a thread gets somewhere.
enum class DataControl : uint8_t {
  None,
  /// Any number of threads may pass, as with `x[i] > 0`.
  Open,
  /// The data may well pick few, as with `x[i] == best` or `i < *count`.
  Selective,
};

/// One thread's access.
struct Touch {
  AccessId access = 0;
  ThreadId thread;
  DataControl control = DataControl::None;
  bool hasDataAddress = false;
};

struct Fault {
  /// What it rests on besides the source, as a clause; empty if nothing.
  std::string assumption;
};

struct Race : Fault {
  enum class Kind : uint8_t {
    Conflict,
    /// Both store the same value.
    Repetition,
    /// An atomic orders the two threads, but no fence orders their memory.
    Unfenced,
    /// The index is loaded, but there are more threads than elements.
    Crowded,
  };

  Kind kind = Kind::Conflict;
  /// Within a block, `first` comes first in the program.
  Touch first;
  Touch second;

  unsigned array = 0;
  int64_t offset = 0;
};

struct Overrun : Fault {
  Touch touch;
  unsigned array = 0;
  int64_t offset = 0;
  /// The array's size is not visible, and is taken from the grid's numerator.
  std::optional<int64_t> impliedBytes;
};

/// An access by thread index that nothing bounds along an axis in which the grid passes the data.
struct Overshoot : Fault {
  AccessId access = 0;
  unsigned array = 0;
  unsigned axis = 0;
};

struct UnwrittenRead : Fault {
  Touch touch;
  unsigned array = 0;
  int64_t offset = 0;
  Position usedAt;
};

/// Threads that fail to meet at a barrier or a warp function.
struct MissedMeeting : Fault {
  enum class Kind : uint8_t {
    /// `absent` goes past it, to `other`.
    Skips,
    /// `absent` takes a way out of the kernel that writes at `other`.
    LeavesEarly,
    /// `absent` waits at `other` instead.
    WaitsElsewhere,
    /// A shuffle's value comes from `absent`, which takes no part.
    ReadsAbsentLane,
    /// `present` calls it with a mask that leaves itself out.
    NotInMask,
  };

  Kind kind = Kind::Skips;
  OperationId operation = 0;
  ThreadId present;
  ThreadId absent;
  Position other;
  uint32_t mask = 0;
  DataControl control = DataControl::None;
};

struct Overflow : Fault {
  OperationId operation = 0;
  ThreadId thread;
  /// The value that did not fit.
  uint64_t value = 0;
  bool isSigned = true;
  bool restsOnData = false;
  Position usedAt;
};

/// Work that a division rounded down leaves undone.
struct DroppedTail : Fault {
  /// The loop's test; absent where the grid is what falls short.
  std::optional<OperationId> loop;
  unsigned axis = 0;
  std::string itemsName;
  uint64_t items = 0;
  /// Zero where no division is to blame, and the grid simply ends after `covered` items.
  uint64_t divisor = 0;
  uint64_t covered = 0;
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
};

struct Faults {
  std::vector<Race> races;
  std::vector<Overrun> overruns;
  std::vector<Overshoot> overshoots;
  std::vector<UnwrittenRead> unwrittenReads;
  std::vector<MissedMeeting> barriers;
  std::vector<MissedMeeting> warpMeetings;
  std::vector<Overflow> overflows;
  std::vector<DroppedTail> droppedTails;
};

/// How far the source fixes a value.
enum class Firmness : uint8_t {
  /// It rests on a value that the analysis chose.
  Chosen,
  /// A default or a stated bound gives it.
  Stated,
  Constant,
};

struct Run {
  /// Index into the host's launches; absent if none is in sight.
  std::optional<unsigned> launch;
  Dim3 grid;
  Dim3 block;
  uint64_t sharedBytes = 0;
  std::optional<uint64_t> sharedBytesAllowed;
  Firmness gridFirmness = Firmness::Chosen;
  Firmness blockFirmness = Firmness::Chosen;
  Firmness sharedFirmness = Firmness::Chosen;
  std::array<std::optional<Cover>, kAxes> covers;
  /// The block's size is the rounded-up quotient, and the grid's is its divisor.
  bool isSwapped = false;
  /// The values chosen for what the source leaves open: "n = 257, rows = 3".
  std::string values;

  std::vector<Array> arrays;
  Faults faults;
  /// Present in one run of each launch.
  std::optional<Costs> costs;

  uint64_t warpsPerBlock() const { return (block.count() + 31) / 32; }
};

} // namespace cudalint
