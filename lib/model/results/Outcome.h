// What a kernel wrote to global memory in one exact run, in a form that two versions of it can be held to.
#pragma once

#include "model/device/Dim3.h"

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

namespace cudalint {

struct WrittenValue {
  /// A hash of the array's name and the offset.
  uint64_t place = 0;
  uint64_t value = 0;
  /// 32 or 64 for a floating-point number; else zero.
  uint8_t realBits = 0;
  bool isAtomic = false;

  bool operator==(const WrittenValue&) const = default;
};

struct Outcome {
  std::string kernel;
  /// Equal for runs of the same launch with the same arguments.
  uint64_t inputs = 0;
  Dim3 grid;
  Dim3 block;
  /// All, the first and the last, or the first.
  uint64_t blocksRun = 0;
  /// Of all that was written; and the same with the values of floating-point numbers left out.
  uint64_t digest = 0;
  uint64_t digestButReals = 0;
  /// The lowest places, in order, so that two runs keep the same ones of those that they share.
  std::vector<WrittenValue> sample;

  bool operator==(const Outcome&) const = default;

  bool isWhole() const { return blocksRun == grid.count(); }
};

/// Each outweighs those before it.
enum class Agreement : uint8_t { Unknown, Same, Differs };

/// Over all runs that the two versions have in common.
Agreement compareOutcomes(llvm::ArrayRef<Outcome> before, llvm::ArrayRef<Outcome> after, bool allowsRounding);

} // namespace cudalint
