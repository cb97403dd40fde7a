// What the front end hands to the analysis for one kernel.
#pragma once

#include "model/device/Dim3.h"
#include "model/source/Position.h"

#include <optional>
#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace cudalint {

/// A place in memory that is the same for all threads of a launch.
struct SlotSource {
  /// The slot of the pointer that leads there; absent for a variable.
  std::optional<unsigned> pointer;
  /// As the IR names it.
  std::string variable;
  int64_t offset = 0;
  std::optional<int64_t> initialValue;
};

/// One scalar of a kernel's arguments: a parameter, a field of a struct passed by value, or an integer that
/// all threads load from one place that the kernel never writes.
struct Slot {
  enum class Kind : uint8_t { Integer, Real, Pointer };

  static constexpr unsigned kNoParameter = ~0U;

  unsigned parameter = 0;
  unsigned offset = 0;
  Kind kind = Kind::Integer;
  unsigned bits = 32;
  /// As the kernel spells it: `n`, `image.width`.
  std::string name;
  /// For a pointer, the size of what it points to; zero if that has none.
  unsigned elementBytes = 0;
  bool isRestrict = false;
  /// For one that is loaded, which belongs to no parameter.
  std::optional<SlotSource> source;
};

/// Something in a kernel that the analysis cannot follow.
struct Gap {
  std::string reason;
  /// It may order threads, so that no race or missing barrier can be trusted.
  bool maySynchronize = false;
  /// Invalid if it is about the kernel as a whole.
  Position position;
  /// What the analysis makes of it is good enough for findings, and not for a proof.
  bool hindersOnlyProofs = false;
  /// For one of those: the function without a body in sight that it is a call of.
  std::string unseenCallee;
};

struct LoweredKernel {
  /// Fully inlined, in loop-closed form, in the vocabulary of Primitive.h. Debug locations are those of user
  /// code alone.
  llvm::Function* function = nullptr;
  std::vector<Slot> slots;
  /// From `__launch_bounds__`; zero without.
  unsigned maxThreads = 0;
  /// From `__cluster_dims__`.
  std::optional<Dim3> cluster;
  std::vector<Gap> gaps;
  /// The gaps that hinder only proofs, which are not among the others.
  std::vector<Gap> blindSpots;
};

} // namespace cudalint
