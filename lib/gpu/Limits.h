// Limits per architecture, from NVIDIA's documentation.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace cudalint::gpu {

inline constexpr unsigned kDefaultArchitecture = 80;

struct Limits {
  /// 80 for sm_80.
  unsigned architecture = 0;
  unsigned threadsPerBlock = 1024;
  std::array<uint64_t, 3> blockSize{1024, 1024, 64};
  std::array<uint64_t, 3> gridSize{2147483647, 65535, 65535};
  unsigned constantBytes = 65536;
  /// Static and dynamic shared memory of a block together, without and with cudaFuncSetAttribute.
  unsigned sharedBytesPerBlock = 49152;
  unsigned sharedBytesPerBlockOptIn = 0;
  unsigned sharedBytesPerSm = 0;
  unsigned threadsPerSm = 0;
  unsigned blocksPerSm = 0;
  /// A block's shared memory is this much larger than it asks for, then rounded up to the granularity.
  unsigned reservedSharedBytes = 0;
  unsigned sharedGranularity = 256;
  unsigned registersPerSm = 65536;
  unsigned registersPerBlock = 65536;
  unsigned registersPerThread = 255;
  /// An SM's registers are split evenly among its warp schedulers.
  unsigned schedulersPerSm = 4;

  /// The best-known card of this architecture, and its SMs.
  std::string_view typicalCard;
  unsigned typicalSmCount = 0;
};

/// Every known architecture, oldest first.
std::span<const Limits> allLimits();

/// The limits of that architecture, or of the nearest older one that is known (the oldest, below that).
const Limits& limitsFor(unsigned architecture);

/// The limits of the smallest of `gpus`. With none, those of `compiledFor` or of the default, whichever
/// refuses less.
const Limits& limitsFor(std::span<const unsigned> gpus, unsigned compiledFor);

} // namespace cudalint::gpu
