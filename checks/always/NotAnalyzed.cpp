#include "checks/CheckContext.h"

namespace cudalint {
namespace {

void run(CheckContext& context) {
  for (const Kernel& kernel : context.unit().kernels)
    if (kernel.status == KernelStatus::Skipped)
      context.report(kernel.range, "'" + kernel.name + "' was not analyzed: " + kernel.reason, &kernel)
          .help(kernel.cure)
          .note(kernel.obstaclePosition, "the obstacle is here");
}

const RegisteredCheck kCheck({
    .name = "not-analyzed",
    .group = CheckGroup::Always,
    .summary = "A kernel that could not be examined",
    .explanation = R"(
Silence from cudalint means that a kernel was examined, so one that could not be gets this finding instead. It
names the cause, most often a compile error or a missing header, and what would cure it.

A header's template that the file never instantiates, and that takes no plausible arguments, gets a remark instead.

It is on whatever `--select` says; `--ignore not-analyzed` turns it off.
)",
    .badExample = R"(
__global__ void fill(float* out) { out[threadIdx.x] = START_VALUE; }
)",
    .goodExample = R"(
constexpr float START_VALUE = 1.0f;

__global__ void fill(float* out) { out[threadIdx.x] = START_VALUE; }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
