// Limits per architecture, from NVIDIA's documentation.
#pragma once

#include <array>
#include <cstdint>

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
  /// SMs of the best-known card of this architecture.
  unsigned typicalSmCount = 0;
};

/// The limits of that architecture, or of the nearest older one that is known (the oldest, below that).
const Limits& limitsFor(unsigned architecture);

} // namespace cudalint::gpu
