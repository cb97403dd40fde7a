// What one warp's request costs, in Nsight Compute's units. docs/hardware.md states the rules.
#pragma once

#include <array>
#include <cstdint>

namespace cudalint::gpu {

inline constexpr unsigned kWarpSize = 32;
inline constexpr unsigned kSectorBytes = 32;
inline constexpr unsigned kBanks = 32;
inline constexpr unsigned kBankBytes = 4;

struct WarpRequest {
  std::array<uint64_t, kWarpSize> addresses{};
  /// Bit `i` is set if lane `i` takes part.
  uint32_t active = 0;
  /// 1 to 16.
  unsigned bytes = 4;
};

struct RequestCost {
  unsigned actual = 0;
  /// What the same lanes would pay with no bank conflict, or with their bytes packed into whole sectors.
  unsigned ideal = 0;
};

/// 32-byte sectors of a global load or store.
RequestCost sectorsOf(const WarpRequest& request);

/// Wavefronts of a shared load or store.
RequestCost wavefrontsOf(const WarpRequest& request, bool isLoad);

/// Shared memory serves a warp in phases of this many consecutive lanes. Only lanes of one phase conflict.
unsigned lanesPerPhase(const WarpRequest& request, bool isLoad);

/// Constant memory serves one address at a time.
unsigned distinctAddressesOf(const WarpRequest& request);

} // namespace cudalint::gpu
