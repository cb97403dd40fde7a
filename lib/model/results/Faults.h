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
    /// An atomic orders the two threads, but no fence orders their memory.
    Unfenced,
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

struct Overflow {
  OperationId operation = 0;
  ThreadId thread;
  /// The value that did not fit.
  uint64_t value = 0;
  bool isSigned = true;
  bool restsOnData = false;
  SiteId usedAt;
  Premises premises;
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

/// What triage has let stand.
struct Faults {
  std::vector<Race> races;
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
