#include "checks/fixes/Fixes.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

/// Shuffles are more to read than one atomic, so they must pay.
constexpr double kLeastGainOfWarpSum = 1.2;

constexpr double kLeastLanesPerAddress = 16;
constexpr double kLeastAtomics = 2048;

bool isContended(const MeasuredAccess& measured) {
  const AccessCost& cost = measured.cost;
  return measured.access.op == AccessOp::Atomic && !measured.access.isResultUsed && cost.isMeasured() &&
         cost.control == DataControl::None && cost.lanes >= kLeastLanesPerAddress * cost.distinctAddresses &&
         (cost.lanes >= kLeastAtomics || (!measured.run.launch && measured.run.grid.count() > 1));
}

void report(CheckContext& context, llvm::ArrayRef<MeasuredAccess> group) {
  const MeasuredAccess& measured = group.front();
  const bool isOneAddress = measured.array.space == MemorySpace::Global &&
                            (measured.access.threadAxes | measured.access.blockAxes) == 0;
  const std::string crowd =
      isOneAddress
          ? figure(static_cast<double>(measured.run.grid.count() * measured.run.block.count())) + " threads"
          : figure(measured.cost.lanes / measured.cost.distinctAddresses) + " lanes of each warp";
  FindingBuilder finding = context.reportCost(
      measured, "threads queue for one address of '" + measured.array.name +
                    "'; reduce within the warp or block, then let one thread do the atomic");
  finding.detail(crowd + " per address").launchedAs(measured.run).fix(fixes::sumInWarp(context, measured));
  finding.curedBy(Cure::Kind::SumInWarp, group).onlyForGain(kLeastGainOfWarpSum);
  context.noteOtherLines(finding, group, "and here");
}

void run(CheckContext& context) {
  for (const MemorySpace space : {MemorySpace::Global, MemorySpace::Shared})
    for (const auto& group : context.groupAccesses(space, isContended))
      report(context, group);
}

const RegisteredCheck kCheck({
    .name = "atomic-contention",
    .group = CheckGroup::Performance,
    .summary = "Every thread performs an atomic on one address",
    .explanation = R"(
Atomics on one address run one after another. Fires when most lanes of each warp aim at the same address and the
result is not used.

Quiet on one atomic per warp or block, on tickets whose result is used, on addresses that data picks, and where the
time model sees no gain.

Reduce within the warp or the block first, and let one thread perform the atomic. A fix adds up an `atomicAdd`
with shuffles, where all launches have whole warps. It is safe for integers.
)",
    .badExample = R"(
__global__ void sum(const float* v, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, v[i]);
}

void launch(const float* v, float* total, int n) { sum<<<(n + 255) / 256, 256>>>(v, total, n); }
)",
    .goodExample = R"(
__global__ void sum(const float* v, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = i < n ? v[i] : 0.0f;
  for (int d = 16; d > 0; d /= 2) x += __shfl_down_sync(0xffffffff, x, d);
  if (threadIdx.x % 32 == 0) atomicAdd(total, x);
}

void launch(const float* v, float* total, int n) { sum<<<(n + 255) / 256, 256>>>(v, total, n); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
