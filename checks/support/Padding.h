// Other layouts of a shared array, judged by replaying the requests that were sampled.
#pragma once

#include "model/results/Kernel.h"

namespace cudalint {

/// The fewest elements, added to each row of `width`, that cut the array's wavefronts most and make no access
/// worse. Nothing if no padding helps.
std::optional<uint64_t> bestPaddingOf(const Kernel& kernel, const Run& run, unsigned array, uint64_t width);

/// Element `i` moves to `i ^ (i / stride % period * unit)`, which stays within its aligned `period * unit`.
struct Swizzle {
  uint64_t stride = 0;
  uint64_t period = 0;
  /// The elements of the widest access, which stay together.
  uint64_t unit = 0;
};

/// The same for a swizzle that moves no element out of its `width`, where the stride is a multiple of that.
std::optional<Swizzle> bestSwizzleOf(const Kernel& kernel, const Run& run, unsigned array, uint64_t width);

} // namespace cudalint
