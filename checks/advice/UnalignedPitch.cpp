#include "checks/support/Wording.h"
#include "gpu/Transactions.h"

namespace cudalint {
namespace {

constexpr int64_t kShortestRow = 128;

// A width that the source leaves open is measured at a multiple of the sector, and so never fires.
void run(CheckContext& context) {
  context.forEachMeasuredAccess(MemorySpace::Global, [&](const MeasuredAccess& measured) {
    const AccessCost& cost = measured.cost;
    const bool isContiguous = cost.isMeasured() && cost.laneStride == measured.access.requestBytes;
    if (!isContiguous || cost.rowStride % gpu::kSectorBytes == 0 || cost.rowStride < kShortestRow) return;
    context
        .report(context.expressionOf(measured.access, measured.kernel).range,
                llvm::formatv("rows of '{0}' are {1} bytes apart, so that most start inside a sector; "
                              "consider cudaMallocPitch",
                              measured.array.name, cost.rowStride),
                &measured.kernel)
        .cause(measured.array.name + std::to_string(measured.kernel.range.begin.line))
        .launchedAs(measured.run);
  });
}

const RegisteredCheck kCheck({
    .name = "unaligned-pitch",
    .group = CheckGroup::Advice,
    .summary = "Rows whose width breaks alignment",
    .explanation = R"(
When the bytes of a row are no multiple of 32, most rows start in the middle of a sector, and each request takes
one more. Fires on such rows when the source fixes their width. `cudaMallocPitch` pads them. It is advice because
the measured gain was 3% to 15%.
)",
    .badExample = R"(
__global__ void clear(float* image, int width, int pitch) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < width) image[blockIdx.y * pitch + x] = 0.0f;
}

void launch(float* image) { clear<<<dim3(4, 1000), 256>>>(image, 1001, 1001); }
)",
    .goodExample = R"(
__global__ void clear(float* image, int width, int pitch) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < width) image[blockIdx.y * pitch + x] = 0.0f;
}

void launch(float* image) { clear<<<dim3(4, 1000), 256>>>(image, 1001, 1024); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
