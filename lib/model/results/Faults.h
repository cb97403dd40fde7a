// What a run can show to be wrong, and what each such claim rests on.
#pragma once

#include "model/device/Dim3.h"

#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// Index into a kernel's accesses, or into its operations.
using AccessId = unsigned;
using OperationId = unsigned;

/// An access or an operation. Results name places by these and not by lines, so that they outlive an edit.
struct SiteId {
  unsigned index = 0;
  bool isAccess = true;

  static SiteId access(AccessId id) { return {id, true}; }
  static SiteId operation(OperationId id) { return {id, false}; }
  auto operator<=>(const SiteId&) const = default;
};

struct ThreadId {
  Dim3 block;
  Dim3 thread;

  bool operator==(const ThreadId&) const = default;
};

/// How far data decides whether a thread gets somewhere.
enum class DataControl : uint8_t {
  None,
  /// All threads see the same value, which is as good as a parameter: `i < *count`, `done[blockIdx.x]`.
  Uniform,
  /// Any number of threads may pass, as with `x[i] > 0`.
  Open,
  /// The data may well pick few, as with `x[i] == best`.
  Selective,
};

/// One thread's access.
struct MemoryEvent {
  AccessId access = 0;
  ThreadId thread;
  DataControl control = DataControl::None;
  bool hasTaintedAddress = false;
  /// In a loop that issues or waits for asynchronous work, its turn, from 0.
  std::optional<uint32_t> turn;
};

/// What the thread that issued an asynchronous access has done about it.
enum class FlightState : uint8_t {
  /// It is in no group, and no mbarrier tracks it.
  Uncommitted,
  Committed,
  /// A wait has come since, which left its group in flight.
  LeftByWait,
  /// An mbarrier hears of its end.
  Tracked,
  Waited,
};

/// Something that a fault rests on besides the source. A fault with none is an error.
struct Premise {
  enum class Kind : uint8_t {
    GuessedLaunch,
    ChosenBlock,
    ChosenSize,
    ChosenData,
    OpaqueValue,
    UnfollowedCode,
    InferredLength,
    /// The behaviour is certain, but not that it does harm.
    AssumedIntent,
  };

  Kind kind = Kind::ChosenSize;
  /// As the finding states it: "it takes data that sends threads this way".
  std::string clause;
};

/// The weightiest first.
using Premises = std::vector<Premise>;

/// Joined by semicolons.
std::string clausesOf(const Premises& premises);

struct Race {
  enum class Kind : uint8_t {
    Conflict,
    /// Both store the same value.
    Repetition,
    /// A flag orders the two threads, but the first has no fence before it that reaches the second.
    Unreleased,
    /// The first has, but the second has none after it.
    Unacquired,
    /// Both are atomic, but not for each other's threads.
    NarrowScope,
    /// The first uses the shared memory of another block, whose end the second stands for.
    OutlivesBlock,
    /// A plain update through a key that each thread loads. Both events are the store.
    KeyedUpdate,
  };

  Kind kind = Kind::Conflict;
  /// Within a block, `first` comes first in the program.
  MemoryEvent first;
  MemoryEvent second;
  unsigned array = 0;
  int64_t offset = 0;
  /// For a keyed update, how many threads make it.
  uint64_t threads = 0;
  /// Where a fence is missing: the flag's write if it is unreleased, and otherwise its read.
  std::optional<AccessId> flag;
  /// Where the first is asynchronous, how far it is sure to have got.
  FlightState flight = FlightState::Waited;
  Premises premises;

  bool lacksFence() const { return kind == Kind::Unreleased || kind == Kind::Unacquired; }
};

/// A named barrier, an mbarrier or a cluster's barrier whose threads and counts do not go together.
struct BarrierMismatch {
  enum class Kind : uint8_t {
    /// It has `actual` of its `expected` arrivals, and no thread is left that could bring more.
    Deadlock,
    /// A phase that needs `expected` more arrivals gets `actual`.
    TooManyArrivals,
    /// A phase is told of `expected` bytes at `operation`, and copies bring `actual`.
    WrongBytes,
    /// `actual` threads are named here, and `expected` at `other`. Zero stands for the whole block.
    DifferentCounts,
    /// It is given `actual` threads, which are no whole warps.
    PartialWarp,
    /// All `expected` threads arrive, and none waits.
    NoWaiter,
    /// Nothing keeps this arrival out of the round that `other` takes part in.
    MetEarly,
    Uninitialized,
  };

  Kind kind = Kind::Deadlock;
  OperationId operation = 0;
  ThreadId thread;
  /// For a deadlock, where other threads wait.
  std::optional<OperationId> other;
  uint64_t expected = 0;
  uint64_t actual = 0;
  /// A named barrier's id; and an mbarrier's phase, from 0.
  std::optional<uint64_t> id;
  std::optional<uint64_t> phase;
  DataControl control = DataControl::None;
  Premises premises;
};

/// An address that is no multiple of what its access needs.
struct Misalignment {
  MemoryEvent event;
  unsigned array = 0;
  int64_t offset = 0;
  unsigned alignment = 0;
  /// The offset is fine, but the array itself starts this far past such a multiple.
  unsigned arraySkew = 0;
  Premises premises;
};

/// A test of an index that says how long the data is, and an access whose index is not below that.
struct BrokenBound {
  OperationId test = 0;
  /// Which of the kernel's index bounds it is.
  unsigned id = 0;
  /// The test is the access's own, and lets the bound itself through; otherwise it guards another access.
  bool isInclusive = false;
  int64_t index = 0;
  int64_t bound = 0;
  /// Empty unless the bound is a parameter.
  std::string boundName;
};

struct Overrun {
  MemoryEvent event;
  unsigned array = 0;
  int64_t offset = 0;
  /// The array's size is not visible, and is taken from the grid's numerator; or from a test.
  std::optional<int64_t> impliedBytes;
  std::optional<BrokenBound> bound;
  Premises premises;

  bool hasInferredLength() const { return impliedBytes || bound; }
};

/// An access by thread index that nothing bounds along an axis in which the grid passes the data.
struct Overshoot {
  AccessId access = 0;
  unsigned array = 0;
  unsigned axis = 0;
  DataControl control = DataControl::None;
  /// A test of the index stands before it, but stops none of the surplus threads.
  bool hasIdleGuard = false;
  Premises premises;
};

/// An access to the first or last item of a row whose ends are loaded, and never compared.
struct EmptyRow {
  MemoryEvent event;
  unsigned array = 0;
  Premises premises;
};

struct UnwrittenRead {
  MemoryEvent event;
  unsigned array = 0;
  int64_t offset = 0;
  SiteId usedAt;
  Premises premises;
};

/// Threads that fail to meet at a barrier or a warp function.
struct MissedSync {
  enum class Kind : uint8_t {
    /// `absent` goes past it, to `other`.
    Skips,
    /// `absent` takes a way out of the kernel that writes at `other`.
    LeavesEarly,
    /// `absent` waits at `other` instead.
    WaitsElsewhere,
    /// A shuffle's value comes from `absent`, which takes no part, and is used at `other`.
    ReadsAbsentLane,
    /// `present` calls it with a mask that leaves itself out.
    NotInMask,
    /// A shuffle's width, which `mask` holds, is no power of two up to 32.
    BadWidth,
  };

  Kind kind = Kind::Skips;
  OperationId operation = 0;
  bool isBarrier = false;
  ThreadId present;
  ThreadId absent;
  SiteId other;
  uint32_t mask = 0;
  DataControl control = DataControl::None;
  Premises premises;
};

/// An index wraps once its array passes `bytesPerUnit << bits` bytes.
struct BreakingSize {
  /// Empty if it has no name.
  std::string array;
  unsigned bits = 31;
  uint64_t bytesPerUnit = 1;
  unsigned elementBytes = 0;
};

struct Overflow {
  OperationId operation = 0;
  ThreadId thread;
  /// The value that did not fit.
  uint64_t value = 0;
  bool isSigned = true;
  bool restsOnData = false;
  SiteId usedAt;
  Premises premises;
  std::optional<BreakingSize> size;
  /// Nothing in the source shows that sizes this large are meant.
  bool showsLimit = false;
};

/// Items that no thread takes.
struct DroppedTail {
  enum class Kind : uint8_t {
    /// A division that sizes the grid, or counts a loop's tiles, rounds down.
    GridRoundsDown,
    LoopRoundsDown,
    /// The grid ends after `covered` items, short of the bound that the kernel tests.
    ShortGrid,
    /// The threads of a grid-stride loop start on only `covered` of each `items` items.
    WrongStart,
  };

  Kind kind = Kind::GridRoundsDown;
  /// The loop's test; absent where the grid is what falls short.
  std::optional<OperationId> loop;
  /// The access that follows the grid's items, or the test that the grid stays short of.
  SiteId site;
  unsigned axis = 0;
  std::string itemsName;
  uint64_t items = 0;
  /// Zero where no division is to blame.
  uint64_t divisor = 0;
  uint64_t covered = 0;
  Premises premises;
};

struct BenignRace {
  enum class Idiom : uint8_t { TestBeforeAtomic, EqualFlagStores, EarlyFlagRead, ReaderWithoutFence };

  Race race;
  Idiom idiom = Idiom::TestBeforeAtomic;
};

/// What triage has let stand.
struct Faults {
  std::vector<Race> races;
  /// Races by the letter that are known idioms.
  std::vector<BenignRace> benignRaces;
  std::vector<BarrierMismatch> mismatches;
  std::vector<Misalignment> misalignments;
  std::vector<Overrun> overruns;
  std::vector<Overshoot> overshoots;
  std::vector<EmptyRow> emptyRows;
  std::vector<UnwrittenRead> unwrittenReads;
  std::vector<MissedSync> barriers;
  std::vector<MissedSync> warpSyncs;
  std::vector<Overflow> overflows;
  std::vector<DroppedTail> droppedTails;
};

/// What became of one piece of evidence, for --why-not.
struct Ruling {
  /// "a race", "an overrun".
  std::string what;
  std::vector<SiteId> sites;
  /// The rule that dropped it; empty if it stands.
  std::string droppedBy;
  Premises premises;
};

} // namespace cudalint
