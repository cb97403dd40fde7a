#pragma once

#include "gpu/Limits.h"

namespace cudalint::gpu {

struct BlockDemand {
  unsigned threads = 0;
  uint64_t sharedBytes = 0;
  /// Per thread; zero if unknown.
  unsigned registers = 0;
};

enum class OccupancyLimiter : uint8_t { Warps, Blocks, SharedMemory, Registers };

struct Occupancy {
  /// Zero if the block cannot run at all.
  unsigned blocksPerSm = 0;
  unsigned warpsPerSm = 0;
  /// Resident warps over the most that an SM holds, 0 to 1.
  double share = 0;
  OccupancyLimiter limiter = OccupancyLimiter::Warps;
};

/// Assumes that a block which needs more shared memory than the default limit has opted in to it.
Occupancy occupancyOf(const BlockDemand& block, const Limits& limits);

} // namespace cudalint::gpu
