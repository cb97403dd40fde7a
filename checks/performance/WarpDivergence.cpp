#include "checks/fixes/Fixes.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

/// In instructions, weighted by their cost.
constexpr double kLeastWorkOfEachArm = 24;
constexpr double kLeastWorkOfLoneArm = 64;
constexpr double kLeastLanesOfArm = 4;
constexpr double kMostLanesOfLoneArm = 16;

bool splitsAroundWork(const BranchCost& cost) {
  if (cost.splits <= cost.executions / 2) return false;
  const auto work = [&](unsigned side) { return cost.work[side] / cost.splits; };
  const auto lanes = [&](unsigned side) { return cost.lanes[side] / cost.splits; };
  if (std::min(lanes(0), lanes(1)) < kLeastLanesOfArm) return false;
  const unsigned busy = work(0) > work(1) ? 0 : 1;
  return work(1 - busy) >= kLeastWorkOfEachArm ||
         (cost.interleavedSplits > cost.splits / 2 && work(busy) >= kLeastWorkOfLoneArm &&
          lanes(busy) <= kMostLanesOfLoneArm);
}

void run(CheckContext& context) {
  context.forEachRun([&](const Kernel& kernel, const Run& each) {
    if (!each.costs) return;
    for (const auto [operation, cost] : llvm::zip(kernel.operations, each.costs->branches)) {
      const bool isModuloReduction = operation.thinsOutByRemainder && cost.interleavedSplits > 0;
      if (operation.isInLibrary || (!isModuloReduction && !splitsAroundWork(cost))) continue;
      const Expression condition = context.expressionOf(operation, kernel);
      context
          .report(condition.range,
                  llvm::formatv("{0} splits {1}% of the warps; {2}",
                                condition.text.empty() ? "this branch" : "'" + condition.text + "'",
                                figure(100 * cost.splits / cost.executions),
                                isModuloReduction ? "let the first threads do the work, as in 'if (tid < s)'"
                                                  : "let whole warps take each side"),
                  &kernel)
          .detail(llvm::formatv("{0} lanes run about {1} instructions, then the other {2} about {3}",
                                figure(cost.lanes[0] / cost.splits), figure(cost.work[0] / cost.splits),
                                figure(cost.lanes[1] / cost.splits), figure(cost.work[1] / cost.splits)))
          .calledFrom(operation.site)
          .curedBy(Cure::Kind::Converge, kernel, each,
                   {static_cast<unsigned>(&operation - kernel.operations.data())})
          .onlyForGain()
          .launchedAs(each)
          .fix(isModuloReduction ? fixes::addressSequentially(context, kernel, operation.site)
                                 : std::nullopt);
    }
  });
}

const RegisteredCheck kCheck({
    .name = "warp-divergence",
    .group = CheckGroup::Performance,
    .summary = "A branch on the thread index splits warps around real work",
    .explanation = R"(
A warp runs both sides of a branch one after the other, each with some of its lanes switched off. Fires when a
branch on the thread index splits most warps and both sides do real work, when it leaves interleaved lanes idle
around real work, and on reductions that pick their threads with `tid % (2 * s) == 0`.

Quiet on tiny arms, guards at the edge of the data, single leaders, branches on data, and where the time model sees no
gain.

Branch on the warp's index, or pack the working threads together, as in `if (tid < s)`. A fix does that for a
reduction in shared memory of which only the total is read. It is safe for integers.
)",
    .badExample = R"(
__global__ void sum(const float* in, float* out) {
  __shared__ float part[256];
  part[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
  __syncthreads();
  for (int s = 1; s < 256; s *= 2) {
    if (threadIdx.x % (2 * s) == 0) part[threadIdx.x] += part[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

void launch(const float* in, float* out) { sum<<<4096, 256>>>(in, out); }
)",
    .goodExample = R"(
__global__ void sum(const float* in, float* out) {
  __shared__ float part[256];
  part[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
  __syncthreads();
  for (int s = 128; s > 0; s /= 2) {
    if (threadIdx.x < s) part[threadIdx.x] += part[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

void launch(const float* in, float* out) { sum<<<4096, 256>>>(in, out); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
