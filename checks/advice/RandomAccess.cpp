#include "checks/support/Wording.h"

namespace cudalint {
namespace {

void run(CheckContext& context) {
  context.forEachMeasuredAccess(MemorySpace::Global, [&](const MeasuredAccess& measured) {
    const AccessCost& cost = measured.cost;
    if (measured.access.loopDepth == 0 || !measured.access.hasLoadedIndex ||
        cost.scatteredRequests <= cost.requests / 2)
      return;
    const Expression expression = context.expressionOf(measured.access, measured.kernel);
    context
        .reportCost(measured,
                    quoted(expression, measured.array) +
                        " sends each lane where its data says; consider sorting or grouping the indices")
        .detail(llvm::formatv("up to 32 sectors per request, of which {0} bytes each are used",
                              measured.access.requestBytes));
  });
}

const RegisteredCheck kCheck({
    .name = "random-access",
    .group = CheckGroup::Advice,
    .summary = "A gather or scatter in a loop",
    .explanation = R"(
Fires on a global access in a loop whose lanes go wherever loaded indices say, so that each may fetch a sector of
its own. Sorting or grouping the indices, so that neighbouring threads use neighbouring data, can pay. It is advice
because the cost depends on data that cudalint cannot see.
)",
    .badExample = R"(
__global__ void gather(const float* table, const int* index, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0.0f;
  for (int k = 0; k < 64; ++k) sum += table[index[k * n + i]];
  out[i] = sum;
}

void launch(const float* table, const int* index, float* out, int n) {
  gather<<<(n + 255) / 256, 256>>>(table, index, out, n);
}
)",
    .goodExample = R"(
__global__ void gather(const float* table, const int* index, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0.0f;
  for (int k = 0; k < 64; ++k) sum += table[index[k] * n + i];
  out[i] = sum;
}

void launch(const float* table, const int* index, float* out, int n) {
  gather<<<(n + 255) / 256, 256>>>(table, index, out, n);
}
)",
    .run = run,
});

} // namespace
} // namespace cudalint
