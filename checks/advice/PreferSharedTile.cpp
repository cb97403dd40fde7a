#include "checks/support/Wording.h"

namespace cudalint {
namespace {

constexpr double kLeastReuse = 10;

/// That is prefer-constant's case.
bool isSmallTable(const MeasuredAccess& measured) {
  return measured.access.threadAxes == 0 && (measured.access.rolledLoopDepth == 0 ||
                                             measured.cost.highestOffset - measured.cost.lowestOffset < 2048);
}

void run(CheckContext& context) {
  context.forEachMeasuredAccess(MemorySpace::Global, [&](const MeasuredAccess& measured) {
    const Access& access = measured.access;
    if (access.op != AccessOp::Load || !access.walks || isSmallTable(measured) ||
        !measured.cost.isMeasured() || measured.cost.reuse < kLeastReuse)
      return;
    context
        .reportCost(
            measured,
            llvm::formatv(
                "a block reads each element of '{0}' about {1} times; consider a tile in shared memory",
                measured.array.name, figure(measured.cost.reuse)))
        .launchedAs(measured.run);
  });
}

const RegisteredCheck kCheck({
    .name = "prefer-shared-tile",
    .group = CheckGroup::Advice,
    .summary = "A block reads the same global data many times",
    .explanation = R"(
Fires when the threads of a block load each byte of some global data ten times or more, and gives that factor.
Loading it once into shared memory can pay: a tiled matrix product gained 1.5x and a 9 x 9 convolution 1.85x. It is
advice because the L1 cache already serves most such loads: tiling a 3 x 3 convolution made it slower.
)",
    .badExample = R"(
__global__ void blur(const float* in, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float sum = 0.0f;
  for (int k = 0; k < 33; ++k) sum += in[i + k];
  out[i] = sum;
}

void launch(const float* in, float* out) { blur<<<4096, 256>>>(in, out); }
)",
    .goodExample = R"(
__global__ void blur(const float* in, float* out) {
  __shared__ float tile[256 + 32];
  for (int k = threadIdx.x; k < 256 + 32; k += 256) tile[k] = in[blockIdx.x * 256 + k];
  __syncthreads();
  float sum = 0.0f;
  for (int k = 0; k < 33; ++k) sum += tile[threadIdx.x + k];
  out[blockIdx.x * 256 + threadIdx.x] = sum;
}

void launch(const float* in, float* out) { blur<<<4096, 256>>>(in, out); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
