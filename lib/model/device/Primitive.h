// The vocabulary of a lowered kernel. Every spelling of a GPU operation (intrinsic, library call, inline PTX)
// becomes plain IR or a call to one of these, so that the analysis knows each in one form.
#pragma once

#include "model/device/Memory.h"

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>

namespace cudalint {

enum class Primitive : uint8_t {
  /// (slot) -> the scalar of the kernel's arguments with that index.
  Parameter,
  /// (SpecialRegister) -> i32.
  Special,
  /// (key, values...) -> a value that the same inputs always give, but that is not the true one.
  Approximate,
  /// (values...) -> anything.
  Unknown,
  /// (value): keeps it from the optimiser.
  Keep,
  /// (i1): the source promises that it holds.
  Assume,
  /// (id, threads or 0 for all, i1 waits, i1 vote, constant i1 aligned) -> how many voted true. Unless it is
  /// aligned, threads may meet from different instructions with the same id.
  Barrier,
  GridBarrier,
  /// Until all threads of the cluster have got to a ClusterArrive.
  ClusterWait,
  /// (pointer, phase, constant i1 isParity) -> i1: whether that phase of the mbarrier is over.
  MBarrierWait,
  /// (mask).
  WarpBarrier,
  /// (mask, i32 value, lane, clamp, ShuffleMode) -> i32.
  Shuffle,
  /// (mask, i1) -> i32.
  Ballot,
  /// (mask, i64 value) -> the lanes that hold the same.
  Match,
  /// (mask, i32 value, llvm::AtomicRMWInst::BinOp) -> i32.
  Reduce,
  ActiveMask,
  /// (constant i1 releases).
  ClusterArrive,
  /// (pointer, rank) -> the same place in the shared memory of that block of the cluster.
  MapShared,
  /// (pointer, arrivals in each phase).
  MBarrierInit,
  /// (pointer, arrivals, bytes to expect, constant i1 drops) -> i64, the phase that it arrives in.
  MBarrierArrive,
  /// (pointer, bytes, Completion): the mbarrier hears of it when the thread's copies are done.
  MBarrierTrack,
  /// (AsyncQueue): closes a group.
  CommitGroup,
  /// (groups that may stay in flight, AsyncQueue).
  WaitGroup,
  /// (bytes): the next access is that long, whatever its type.
  Span,
  /// (pointer): code that is not modelled may have written there.
  Clobber,
};

/// The first five stand for x; y and z follow.
enum class SpecialRegister : uint8_t {
  ThreadIdx = 0,
  BlockIdx = 3,
  BlockDim = 6,
  GridDim = 9,
  ClusterDim = 12,
  Lane = 15,
};

enum class ShuffleMode : uint8_t { Index, Up, Down, Butterfly };

/// What the end of a copy does to an mbarrier.
enum class Completion : uint8_t {
  /// The latest bulk copy counts off its bytes.
  Bytes,
  /// All of the thread's `cp.async` so far hold the phase open; or count as one of its arrivals.
  HoldsPhase,
  Arrives,
};

/// As a mask: whichever lanes are there, as in the warp functions from before `_sync`.
inline constexpr uint64_t kLanesPresent = uint64_t{1} << 32;

/// Barrier ids from here on are no hardware's. They stand for what an instruction or a library does inside.
inline constexpr unsigned kFirstHiddenBarrier = 16;

/// What the host's model leaves in the first word of a tensor map, plus the bytes of its box.
inline constexpr uint64_t kTensorMapMark = uint64_t{0x7e450b0c} << 32;
constexpr bool isTensorMapWord(uint64_t word) { return word - kTensorMapMark <= UINT32_MAX; }

/// Instruction metadata. An access that an agent other than the thread makes; its operand is the AsyncQueue.
inline constexpr llvm::StringLiteral kAsyncTag = "cudalint.async";
/// One row of `ldmatrix` or `stmatrix`.
inline constexpr llvm::StringLiteral kMatrixRowTag = "cudalint.row";
/// The access that an instruction makes to the mbarrier or tensor map that it names.
inline constexpr llvm::StringLiteral kOperandTag = "cudalint.operand";
/// On a load that passes the L1 cache by, and so can poll.
inline constexpr llvm::StringLiteral kUncachedTag = "cudalint.uncached";
/// An access that stands for a bulk or matrix operation, whose cost the lane rules do not give.
inline constexpr llvm::StringLiteral kBulkTag = "cudalint.bulk";
/// A division that was moved out of its loop, and so may be past the test that guards it.
inline constexpr llvm::StringLiteral kHoistedTag = "cudalint.hoisted";

/// In the name of the alloca that holds a parameter, and so of the pieces that SROA makes of it.
inline constexpr llvm::StringLiteral kParameterCopySuffix = ".parameter";

/// The function's name up to the suffix that tells its overloads apart.
std::string functionNameOf(Primitive primitive);
std::optional<Primitive> primitiveNamed(llvm::StringRef functionName);

/// As LLVM's NVPTX target names it.
llvm::StringRef syncScopeNameOf(MemoryScope scope);
MemoryScope scopeNamed(llvm::StringRef syncScopeName);

} // namespace cudalint
