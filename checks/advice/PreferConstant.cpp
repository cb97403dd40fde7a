#include "checks/support/Wording.h"

namespace cudalint {
namespace {

constexpr int64_t kLargestTable = 4096;

bool isWritten(const MeasuredAccess& measured) {
  return llvm::any_of(
      llvm::zip(measured.kernel.accesses, measured.run.costs->accesses), [&](const auto& pair) {
        return std::get<0>(pair).op != AccessOp::Load && std::get<1>(pair).array == measured.cost.array;
      });
}

void run(CheckContext& context) {
  context.forEachMeasuredAccess(MemorySpace::Global, [&](const MeasuredAccess& measured) {
    const Access& access = measured.access;
    const int64_t span = measured.cost.highestOffset - measured.cost.lowestOffset + access.bytes;
    const bool isKnownSmall = !access.hasRuntimeIndex || access.rolledLoopDepth == 0 ||
                              measured.run.values.empty() ||
                              measured.array.bytes.value_or(INT64_MAX) <= kLargestTable;
    if (access.op != AccessOp::Load || !access.walks || (access.threadAxes | access.blockAxes) != 0 ||
        !measured.cost.isMeasured() || span > kLargestTable || (!isKnownSmall && access.walksFar) ||
        isWritten(measured))
      return;
    context
        .reportCost(measured, "all lanes read the small table '" + measured.array.name +
                                  "' in step; consider __constant__ memory")
        .detail("they read " + byteSize(span) + " of it");
  });
}

const RegisteredCheck kCheck({
    .name = "prefer-constant",
    .group = CheckGroup::Advice,
    .summary = "A small read-only table that all lanes read in step",
    .explanation = R"(
Fires on a small table in global memory that no thread writes and that all lanes walk together, such as the taps of
a filter. `__constant__` memory is made for that. It is advice because current GPUs cache such loads well: the
measured gain was 4% at most.
)",
    .badExample = R"(
__global__ void filter(const float* in, const float* taps, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float sum = 0.0f;
  for (int k = 0; k < 9; ++k) sum += taps[k] * in[i + k];
  out[i] = sum;
}

void launch(const float* in, const float* taps, float* out) { filter<<<4096, 256>>>(in, taps, out); }
)",
    .goodExample = R"(
__constant__ float taps[9];

__global__ void filter(const float* in, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float sum = 0.0f;
  for (int k = 0; k < 9; ++k) sum += taps[k] * in[i + k];
  out[i] = sum;
}

void launch(const float* in, float* out) { filter<<<4096, 256>>>(in, out); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
