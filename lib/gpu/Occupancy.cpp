#include "gpu/Occupancy.h"

#include "gpu/Transactions.h"

#include <limits>

namespace cudalint::gpu {
namespace {

constexpr unsigned kUnlimited = std::numeric_limits<unsigned>::max();
/// A warp's registers are handed out in units of this many.
constexpr unsigned kRegisterGranularity = 256;

uint64_t roundUp(uint64_t value, uint64_t step) { return (value + step - 1) / step * step; }

unsigned blocksBySharedMemory(uint64_t bytes, const Limits& limits) {
  if (bytes > limits.sharedBytesPerBlockOptIn) return 0;
  const uint64_t allocated = roundUp(bytes + limits.reservedSharedBytes, limits.sharedGranularity);
  return allocated == 0 ? kUnlimited : limits.sharedBytesPerSm / allocated;
}

unsigned blocksByRegisters(unsigned registers, unsigned warps, const Limits& limits) {
  if (registers == 0) return kUnlimited;
  if (registers > limits.registersPerThread) return 0;
  const uint64_t perWarp = roundUp(registers * kWarpSize, kRegisterGranularity);
  // A launch is checked as if its warps filled four schedulers evenly, even where an SM has two.
  if (perWarp * roundUp(warps, 4) > limits.registersPerBlock) return 0;
  const uint64_t warpsPerScheduler = limits.registersPerSm / limits.schedulersPerSm / perWarp;
  return warpsPerScheduler * limits.schedulersPerSm / warps;
}

} // namespace

Occupancy occupancyOf(const BlockDemand& block, const Limits& limits) {
  if (block.threads == 0 || block.threads > limits.threadsPerBlock) return {};
  const unsigned warps = (block.threads + kWarpSize - 1) / kWarpSize;
  const unsigned mostWarps = limits.threadsPerSm / kWarpSize;

  Occupancy occupancy{.blocksPerSm = mostWarps / warps};
  const auto limitTo = [&](unsigned blocks, OccupancyLimiter limiter) {
    if (blocks >= occupancy.blocksPerSm) return;
    occupancy.blocksPerSm = blocks;
    occupancy.limiter = limiter;
  };
  limitTo(limits.blocksPerSm, OccupancyLimiter::Blocks);
  limitTo(blocksBySharedMemory(block.sharedBytes, limits), OccupancyLimiter::SharedMemory);
  limitTo(blocksByRegisters(block.registers, warps, limits), OccupancyLimiter::Registers);
  occupancy.warpsPerSm = occupancy.blocksPerSm * warps;
  occupancy.share = static_cast<double>(occupancy.warpsPerSm) / mostWarps;
  return occupancy;
}

} // namespace cudalint::gpu
