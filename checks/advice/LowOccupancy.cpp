#include "checks/support/Wording.h"
#include "gpu/Occupancy.h"

namespace cudalint {
namespace {

constexpr double kMostShare = 0.25;

std::string limiterOf(const gpu::Occupancy& occupancy, const gpu::BlockDemand& block) {
  switch (occupancy.limiter) {
  case gpu::OccupancyLimiter::SharedMemory:
    return byteSize(block.sharedBytes) + " of shared memory per block";
  case gpu::OccupancyLimiter::Registers: return std::to_string(block.registers) + " registers per thread";
  default: return std::to_string(block.threads) + " threads per block";
  }
}

void run(CheckContext& context) {
  context.forEachRun([&](const Kernel& kernel, const Run& each) {
    const bool isFirm =
        each.origins.block != SizeOrigin::Chosen && each.origins.sharedBytes != SizeOrigin::Chosen;
    const bool fillsGpu =
        each.origins.grid == SizeOrigin::Chosen || each.grid.count() > context.limits().typicalSmCount;
    if (!each.costs || !isFirm || !fillsGpu) return;
    const gpu::BlockDemand block{static_cast<unsigned>(each.block.count()),
                                 kernel.staticSharedBytes + each.sharedBytes,
                                 kernel.resources ? kernel.resources->registers : 0};
    const gpu::Occupancy occupancy = gpu::occupancyOf(block, context.limits());
    if (occupancy.blocksPerSm == 0 || occupancy.share == 1 ||
        (occupancy.share > kMostShare && occupancy.blocksPerSm > 1))
      return;
    context
        .report(
            context.launchOf(each)->range,
            llvm::formatv("with {0}, '{1}' fills {2}% of an SM; consider another block size or smaller tiles",
                          limiterOf(occupancy, block), kernel.name, figure(100 * occupancy.share)),
            &kernel)
        .detail(llvm::formatv("{0} block{1} per SM on sm_{2}", occupancy.blocksPerSm,
                              occupancy.blocksPerSm == 1 ? "" : "s", context.limits().architecture));
  });
}

const RegisteredCheck kCheck({
    .name = "low-occupancy",
    .group = CheckGroup::Advice,
    .summary = "A launch that leaves most of each SM empty",
    .explanation = R"(
An SM hides the latency of memory by switching between the warps that it holds. Fires when the block's size, its
shared memory or, with `--resources`, its registers let an SM hold a quarter of its warps or less, or a single
block. It is advice because kernels that keep much in registers are often fastest that way.
)",
    .badExample = R"(
__global__ void reverse(float* v) {
  __shared__ float tile[10000];
  tile[threadIdx.x] = v[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  v[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
}

void launch(float* v) { reverse<<<4096, 64>>>(v); }
)",
    .goodExample = R"(
__global__ void reverse(float* v) {
  __shared__ float tile[64];
  tile[threadIdx.x] = v[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  v[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
}

void launch(float* v) { reverse<<<4096, 64>>>(v); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
