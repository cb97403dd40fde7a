#pragma once

#include "analysis/execute/RunState.h"

namespace cudalint {

/// Holds threads at block and grid barriers until all have come. Threads that have left the kernel hold
/// nobody up.
class Barriers {
public:
  explicit Barriers(RunState& state) : state_(state) {}

  /// Lanes of the current warp, all with the same barrier.
  void arrive(SegmentId id, LaneMask lanes, uint64_t barrier);
  /// Each returns whether any thread can go on.
  bool releaseInBlock();
  bool releaseInGrid();

private:
  void release(uint64_t barrier, bool isWholeBlock);

  RunState& state_;
};

} // namespace cudalint
