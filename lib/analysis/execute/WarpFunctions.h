#pragma once

#include "analysis/execute/RunState.h"

namespace cudalint {

/// Brings the lanes of a mask together for __syncwarp, shuffles and votes. Lanes that have left the kernel
/// hold nobody up.
class WarpFunctions {
public:
  explicit WarpFunctions(RunState& state) : state_(state) {}

  /// Lanes of the current warp, all with the same mask.
  void arrive(SegmentId id, LaneMask lanes, uint64_t mask);
  /// Lets the lanes of one waiting call go on, if no more can come; with `isForced`, even if some might.
  bool release(bool isForced);

private:
  void run(SegmentId id, LaneMask lanes, LaneMask partners);
  void shuffle(const Step& step, LaneMask lanes, LaneMask partners);

  RunState& state_;
};

} // namespace cudalint
