#include "checks/support/Wording.h"

namespace cudalint {
namespace {

void run(CheckContext& context) {
  context.forEachRun([&](const Kernel& kernel, const Run& each) {
    for (const UnwrittenRead& read : each.faults.unwrittenReads) {
      const Access& access = kernel.accesses[read.event.access];
      const Array& array = each.arrays[read.array];
      const Expression expression = context.expressionOf(access, kernel);
      const Position& usedAt = kernel.siteOf(read.usedAt).position;
      context
          .reportFault(expression.range,
                       quoted(expression, array) +
                           " reads shared memory that no thread wrote; give it a neutral value first",
                       read.premises, &kernel)
          .detail(llvm::formatv("{0} reads {1}", threadName(read.event.thread, each),
                                elementOf(array, read.offset, access)))
          .note(usedAt.line == access.site.position.line ? Position() : usedAt, "the value is used here")
          .calledFrom(access.site)
          .launchedAs(each);
    }
  });
}

const RegisteredCheck kCheck({
    .name = "uninitialized-shared",
    .group = CheckGroup::Correctness,
    .summary = "A used read of shared memory that no thread wrote",
    .explanation = R"(
Shared memory starts with whatever an earlier block left in it. Fires when a value that no thread of the block
wrote gets to global memory, an address or a branch. The usual cause is a guarded fill followed by an unguarded
reduction or stencil, which shows only in a partial last block.

Quiet when the value is thrown away, and when data decides which elements are written.

Write a neutral value where the guard fails.
)",
    .badExample = R"(
__global__ void pairs(const float* in, float* out, int n) {
  __shared__ float tile[256];
  if (threadIdx.x < n) tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 128) out[threadIdx.x] = tile[threadIdx.x] + tile[threadIdx.x + 128];
}

void launch(const float* in, float* out) { pairs<<<1, 256>>>(in, out, 200); }
)",
    .goodExample = R"(
__global__ void pairs(const float* in, float* out, int n) {
  __shared__ float tile[256];
  tile[threadIdx.x] = threadIdx.x < n ? in[threadIdx.x] : 0.0f;
  __syncthreads();
  if (threadIdx.x < 128) out[threadIdx.x] = tile[threadIdx.x] + tile[threadIdx.x + 128];
}

void launch(const float* in, float* out) { pairs<<<1, 256>>>(in, out, 200); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
