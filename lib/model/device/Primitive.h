// The vocabulary of a lowered kernel. Every spelling of a GPU operation (intrinsic, library call, inline PTX)
// becomes plain IR or a call to one of these, so that the analysis knows each in one form.
#pragma once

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
  Fence,
  /// (pointer): code that is not modelled may have written there.
  Clobber,
};

/// The first four stand for x; y and z follow.
enum class SpecialRegister : uint8_t { ThreadIdx = 0, BlockIdx = 3, BlockDim = 6, GridDim = 9, Lane = 12 };

enum class ShuffleMode : uint8_t { Index, Up, Down, Butterfly };

/// As a mask: whichever lanes are there, as in the warp functions from before `_sync`.
inline constexpr uint32_t kLanesPresent = 0;

/// Instruction metadata. An atomic or a load that orders other memory, which CUDA's plain atomics do not.
inline constexpr llvm::StringLiteral kOrdersMemoryTag = "cudalint.orders";
/// On a load that passes the L1 cache by, and so can poll.
inline constexpr llvm::StringLiteral kUncachedTag = "cudalint.uncached";
/// An access that stands for a bulk or matrix operation, whose cost the lane rules do not give.
inline constexpr llvm::StringLiteral kBulkTag = "cudalint.bulk";

/// In the name of the alloca that holds a parameter, and so of the pieces that SROA makes of it.
inline constexpr llvm::StringLiteral kParameterCopySuffix = ".parameter";

/// The function's name up to the suffix that tells its overloads apart.
std::string functionNameOf(Primitive primitive);
std::optional<Primitive> primitiveNamed(llvm::StringRef functionName);

} // namespace cudalint
