// What the host code of a file does: its launches, buffers and copies, in terms of what comes from outside.
#pragma once

#include "model/device/Dim3.h"
#include "model/source/Position.h"
#include "model/terms/Term.h"

#include <array>
#include <vector>

namespace cudalint {

enum class SymbolOrigin : uint8_t {
  /// Typed by the program's user, or a loop's counter: every value that the facts allow can occur.
  Input,
  /// A parameter of a function that has no caller in sight. Callers may keep promises that the source omits.
  Parameter,
  /// The result of code that was not followed. No error may rest on it.
  Opaque,
};

struct Symbol {
  std::string name;
  unsigned bits = 32;
  SymbolOrigin origin = SymbolOrigin::Opaque;
  /// The default that the source gives it, or the value of a device property on common cards.
  std::optional<int64_t> usual;
  /// Its type says that it may pass 32 bits. A container's `size_t` does not, nor does what `atol` returns.
  bool isWide = false;
  /// The config gives it an upper bound, and so vouches for all values up to that.
  bool hasStatedRange = false;
  /// It stands for what code in sight computes, and that may be negative even where sizes are not.
  bool isComputed = false;
};

enum class BufferKind : uint8_t {
  Unknown,
  Device,
  Managed,
  Pinned,
  Host,
  /// Handles, which have lifetimes as memory does.
  CudaArray,
  Stream,
  Event,
  Texture,
  /// What a local pointer holds before anything is assigned to it.
  Unassigned,
};

using BufferId = unsigned;

struct Buffer {
  std::string name;
  BufferKind kind = BufferKind::Unknown;
  /// Null if the size is not visible.
  Term bytes;
  Position allocatedAt;
  /// A variable at namespace scope, which kernels can name themselves.
  bool isGlobalVariable = false;
  /// Its address has gone further than local pointers and the arguments of kernels, so that code out of
  /// sight may use it, free it or replace it.
  bool isKept = false;
};

struct BufferPointer {
  /// Absent for a null pointer.
  std::optional<BufferId> buffer;
  /// In bytes, 64 bits wide.
  Term offset;
};

/// One scalar of a kernel's arguments. What the host leaves unknown has none.
struct ArgumentField {
  unsigned parameter = 0;
  unsigned offset = 0;
  /// Null for a pointer.
  Term value;
  bool isReal = false;
  BufferPointer pointer;
  /// The host has tested the pointer on its way here.
  bool isKnownNonNull = false;

  /// Null on every path. A pointer of unknown origin has a buffer of unknown kind instead.
  bool isNullPointer() const { return !value && !pointer.buffer; }
};

/// A stretch of device memory whose content the host has set, and that nothing can have changed since.
struct KnownMemory {
  /// Absent for a variable.
  std::optional<BufferId> buffer;
  /// The name in the IR of a `__constant__` or `__device__` variable.
  std::string variable;
  /// Both in bytes, 64 bits wide. Only a fill's may hold symbols.
  Term offset;
  Term bytes;
  /// One scalar of that many bytes. A real is a double here, whatever its size in memory.
  Term value;
  /// The value is one byte, repeated.
  bool isFill = false;
  bool isReal = false;
  /// In place of a value: it holds a pointer to this buffer of the host.
  std::optional<BufferId> hostPointee;
};

struct Launch {
  /// Index into the unit's kernels.
  unsigned kernel = 0;
  Range range;
  /// The calls that lead here, innermost first.
  std::vector<Position> callers;
  /// The names of the functions that it is in.
  std::vector<std::string> functions;
  std::array<Term, kAxes> grid;
  std::array<Term, kAxes> block;
  /// The cluster that the launch's attributes ask for; null if they name none.
  std::array<Term, kAxes> cluster;
  /// It is cooperative, or has attributes that could not be read.
  bool mayBeCooperative = false;
  Term sharedBytes;
  /// The dynamic shared memory that cudaFuncSetAttribute has allowed the kernel; null if it was not called.
  Term sharedBytesAllowed;
  std::vector<ArgumentField> arguments;
  /// Of variables, and of the buffers among the arguments. Where entries overlap, the later one counts.
  std::vector<KnownMemory> memory;
  /// Conditions that hold here.
  std::vector<Term> facts;
  /// Some code on the way here was not understood, so a condition may be missing.
  bool isUncertain = false;
  /// The launcher's callers were ignored, to see what its parameters' types allow.
  bool goesByTypes = false;
  /// It is from a try at the later turns of a loop, and another try stands for it.
  bool isSuperseded = false;
};

enum class EventKind : uint8_t {
  Launch,
  Copy,
  Fill,
  Prefetch,
  /// These two are for handles too.
  Allocate,
  Release,
  /// The host waits for the event that is its target, else for its stream.
  Synchronize,
  RecordEvent,
  /// A stream waits for an event, and the host does not.
  AwaitEvent,
  ErrorCheck,
  HostRead,
  HostWrite,
  /// A buffer was handed to code that was not followed, which may read or write it.
  Escape,
  /// Code that was not followed ran, and may have synchronised.
  UnknownCall,
  /// Code was passed over, or will run at another time. It may have done anything to any buffer.
  LostCode,
};

enum class StreamKind : uint8_t {
  /// The default stream, which is ordered with every blocking one.
  Legacy,
  Blocking,
  NonBlocking,
  /// It may be any of them. A wait for it stands for a wait for the device too.
  Unknown,
};

struct Stream {
  StreamKind kind = StreamKind::Legacy;
  /// Absent for the legacy stream, and for the blocking one of each thread.
  std::optional<BufferId> handle;

  auto operator<=>(const Stream&) const = default;
};

/// An argument that the function cannot take as it is meant.
enum class ArgumentSlip : uint8_t { None, NoSymbol, RealFill, WideFill };

enum class CopyDirection : uint8_t { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Inferred };

/// One turn of a host loop.
struct LoopTurn {
  /// Differs each time that a loop is entered.
  unsigned loop = 0;
  unsigned turn = 0;
  Position position;
  /// Null if unknown.
  Term tripCount;
  /// How many of an event's callers lead to the loop.
  size_t depth = 0;
};

struct HostEvent {
  EventKind kind = EventKind::UnknownCall;
  Range range;
  /// The function called; for a host read or write, the library function that makes it, if any.
  std::string function;
  /// For a launch, its index.
  unsigned launch = 0;
  /// What is written; for a host read, an escape or a prefetch, what is touched.
  BufferPointer target;
  BufferPointer source;
  Term bytes;
  /// Of a transfer in two dimensions, where `bytes` is the width of a row.
  Term rows;
  Term targetPitch;
  Term sourcePitch;
  /// The text and place of the byte count.
  std::string bytesText;
  Range bytesRange;
  /// The size and name of what the pointers point to, as the call spells them; zero for `void`.
  unsigned elementBytes = 0;
  std::string elementType;
  /// The value of a `sizeof` that went into the byte count, or zero; and whether its operand was a pointer
  /// variable.
  uint64_t sizeOfValue = 0;
  bool takesSizeOfPointer = false;
  CopyDirection direction = CopyDirection::Inferred;
  bool isAsync = false;
  /// One end is pageable now, though it may be registered later.
  bool isPageable = false;
  ArgumentSlip slip = ArgumentSlip::None;
  Stream stream;
  /// For work that names no stream: its function's parameter that is one, and whether it takes a tensor.
  std::string unusedStream;
  bool isInTensorFunction = false;
  /// For an allocation: the one that the same call made last, if nothing had kept that by now.
  std::optional<BufferId> looseForerunner;
  /// The textures that a launch is given.
  std::vector<BufferId> textures;
  std::vector<Term> facts;
  /// Outermost first.
  std::vector<LoopTurn> loops;
  std::vector<Position> callers;

  bool isTransfer() const { return kind == EventKind::Copy || kind == EventKind::Fill; }
};

/// The events of one entry point, in program order. Those of both arms of a branch are in it.
struct HostTrace {
  std::vector<HostEvent> events;
  bool isUncertain = false;
  /// The entry point, unless that is `main` or never returns.
  std::string returningFunction;
};

/// A product that is cut to 32 bits on its way into a buffer's size, an offset into it, or a byte count.
struct HostProduct {
  Term term;
  bool isSigned = true;
  Range range;
  std::string text;
  BufferId buffer = 0;
  uint64_t bytesPerUnit = 1;
  /// The same sizes are multiplied in 64 bits in another place.
  bool isWideElsewhere = false;
  std::vector<std::string> functions;
  std::vector<Term> facts;
  bool isUncertain = false;
};

struct HostModel {
  /// It allows all that can happen, as a proof needs. Any other prefers what is likely, as a finding needs.
  bool isStrict = false;
  std::vector<Symbol> symbols;
  std::vector<Buffer> buffers;
  std::vector<Launch> launches;
  std::vector<HostTrace> traces;
  std::vector<HostProduct> narrowProducts;
};

/// All the launches that a program can make.
struct StrictHost {
  HostModel model{.isStrict = true};
  /// The kernels that may also be launched in ways for which nothing in the model stands.
  std::set<unsigned> withHiddenLaunches;
};

/// The name of the symbol that counts the turns of a host loop.
inline constexpr std::string_view kTurnName = "turn";

/// The name that `sizeof` gives to its value in a term.
inline constexpr std::string_view kSizeOfName = "sizeof";
inline constexpr std::string_view kSizeOfPointerName = "sizeof pointer";

/// False if a fact of one is the negation of a fact of the other.
bool mayBothHold(llvm::ArrayRef<Term> first, llvm::ArrayRef<Term> second);

/// Whether each of the `facts` is among the `given` ones.
bool followFrom(llvm::ArrayRef<Term> facts, llvm::ArrayRef<Term> given);

/// Whether it is made of sizes by operations that keep them from being negative.
bool isMadeOfSizes(const Term& term, llvm::ArrayRef<Symbol> symbols);

/// The variable that holds the term, through conversions; empty if there is none.
std::string variableNameOf(const Term& term, llvm::ArrayRef<Symbol> symbols);

} // namespace cudalint
