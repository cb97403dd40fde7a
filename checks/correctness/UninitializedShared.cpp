#include "checks/support/Wording.h"

namespace cudalint {
namespace {

// A part of an array that nothing fills is one fault, however many places read it.
void reportKernel(CheckContext& context, const Kernel& kernel) {
  std::map<std::pair<std::string, bool>, FindingBuilder> told;
  std::set<Position> named;
  for (const Run& each : kernel.runs) {
    for (const UnwrittenRead& read : each.faults.unwrittenReads) {
      const Access& access = kernel.accesses[read.event.access];
      const Array& array = each.arrays[read.array];
      const Expression expression = context.expressionOf(access, kernel);
      const Position& usedAt = kernel.siteOf(read.usedAt).position;
      const std::pair cause(array.name, read.premises.empty());
      const bool isNewPlace = named.insert(expression.range.begin).second;
      if (const auto earlier = told.find(cause); earlier != told.end()) {
        if (isNewPlace) earlier->second.note(expression.range.begin, "it is read unwritten here too");
        continue;
      }
      const std::string message = quoted(expression, array) +
                                  " reads shared memory that no thread wrote; give it a neutral value first";
      told.emplace(cause, context.reportFault(expression.range, message, read.premises, &kernel))
          .first->second
          .detail(llvm::formatv("{0} reads {1}", threadName(read.event.thread, each),
                                elementOf(array, read.offset, access)))
          .note(usedAt.line == access.site.position.line ? Position() : usedAt, "the value is used here")
          .calledFrom(access.site)
          .launchedAs(each);
    }
  }
}

void run(CheckContext& context) {
  for (const Kernel& kernel : context.unit().kernels)
    reportKernel(context, kernel);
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
