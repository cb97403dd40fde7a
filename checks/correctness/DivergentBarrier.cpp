#include "checks/support/Wording.h"

namespace cudalint {
namespace {

void run(CheckContext& context) {
  context.forEachRun([&](const Kernel& kernel, const Run& each) {
    // Once threads have parted, every later barrier is out of step for the same reason.
    for (const MissedSync& missed : llvm::ArrayRef(each.faults.barriers).take_front(1)) {
      const Operation& barrier = kernel.operations[missed.operation];
      const bool skips = missed.kind == MissedSync::Kind::Skips;
      context
          .reportFault(context.expressionOf(barrier, kernel).range,
                       "not all threads of the block get to this barrier; move it out of the branch or loop "
                       "that divides them",
                       missed.premises, &kernel)
          .detail(llvm::formatv("{0} waits here while thread {1} {2}", threadName(missed.present, each),
                                missed.absent.thread.str(),
                                skips ? "goes round it and carries on" : "waits at another barrier"))
          .note(kernel.siteOf(missed.other).position,
                skips ? "the other thread goes on to write here" : "the other thread waits here")
          .calledFrom(barrier.site)
          .launchedAs(each);
    }
  });
}

const RegisteredCheck kCheck({
    .name = "divergent-barrier",
    .group = CheckGroup::Correctness,
    .summary = "A barrier that some running threads of the block do not get to",
    .explanation = R"(
Every running thread of a block must get to the same `__syncthreads()`. Fires when some go round it and carry on
writing memory, or wait at another one. The result is undefined: the block may hang or read stale data.

Quiet on conditions that are the same for the whole block, and on threads that have left the kernel.

Move the barrier out of the branch, and guard only the work around it.
)",
    .badExample = R"(
__global__ void reverse(float* v, int n) {
  __shared__ float tile[256];
  float value = 0.0f;
  if (threadIdx.x < 200) {
    tile[threadIdx.x] = v[threadIdx.x];
    __syncthreads();
    value = tile[199 - threadIdx.x];
  }
  v[threadIdx.x] = value;
}

void launch(float* v) { reverse<<<1, 256>>>(v, 200); }
)",
    .goodExample = R"(
__global__ void reverse(float* v, int n) {
  __shared__ float tile[256];
  if (threadIdx.x < 200) tile[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = threadIdx.x < 200 ? tile[199 - threadIdx.x] : 0.0f;
}

void launch(float* v) { reverse<<<1, 256>>>(v, 200); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
