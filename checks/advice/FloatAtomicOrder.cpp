#include "checks/CheckContext.h"

namespace cudalint {
namespace {

void run(CheckContext& context) {
  for (const Kernel& kernel : context.unit().kernels)
    for (const Access& access : kernel.accesses)
      if (access.isFloatingPointSum)
        context
            .report(context.expressionOf(access, kernel).range,
                    "this floating-point atomic adds in scheduling order, so that results differ between "
                    "runs; reduce in a fixed order if they must not",
                    &kernel)
            .calledFrom(access.site);
}

const RegisteredCheck kCheck({
    .name = "float-atomic-order",
    .group = CheckGroup::Advice,
    .summary = "A floating-point atomic, whose result depends on scheduling",
    .explanation = R"(
Floating-point addition is not associative, and atomics add in whatever order the threads arrive. Fires on each
floating-point `atomicAdd`, since the last bits of its total differ from run to run.

Where runs must be reproducible, reduce in a fixed order, or add fixed-point integers.
)",
    .badExample = R"(
__global__ void sum(const float* v, float* total) { atomicAdd(total, v[threadIdx.x]); }
)",
    .goodExample = R"(
__global__ void sum(const float* v, int* total) { atomicAdd(total, int(v[threadIdx.x] * 1024.0f)); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
