#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace cudalint {

enum class MemorySpace : uint8_t { Global, Shared, Constant, Local };
enum class AccessOp : uint8_t { Load, Store, Atomic };

/// The threads that an atomic or a fence is for. Within one launch, the system is as wide as the device.
enum class MemoryScope : uint8_t { Thread, Block, Cluster, Device };

/// Where an asynchronous access is in flight, which decides the wait that covers it.
enum class AsyncQueue : uint8_t {
  /// The thread makes the access itself.
  None,
  /// `cp.async`.
  Copy,
  /// The two sides of a bulk copy that joins a group.
  BulkRead,
  BulkWrite,
  /// A bulk copy that reports to an mbarrier.
  BulkToBarrier,
  /// `wgmma`.
  Matrix,
};

constexpr std::string_view nameOf(MemorySpace space) {
  constexpr std::array<std::string_view, 4> kNames{"global", "shared", "constant", "local"};
  return kNames[static_cast<unsigned>(space)];
}

constexpr std::string_view nameOf(AccessOp op) {
  constexpr std::array<std::string_view, 3> kNames{"load", "store", "atomic"};
  return kNames[static_cast<unsigned>(op)];
}

/// One request of one warp: each lane's byte offset from the start of the array or buffer.
struct LaneSample {
  std::array<int64_t, 32> offsets{};
  /// Bit `i` is set if lane `i` takes part. Zero means that there is no sample.
  uint32_t active = 0;

  bool operator==(const LaneSample&) const = default;
};

} // namespace cudalint
