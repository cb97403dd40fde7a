#include "checks/fixes/Fixes.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

void run(CheckContext& context) {
  context.forEachRun([&](const Kernel& kernel, const Run& each) {
    // A kernel whose indices are too narrow needs one change of type, however many products wrap.
    if (each.faults.overflows.empty()) return;
    const Overflow& overflow = each.faults.overflows.front();
    const Operation& operation = kernel.operations[overflow.operation];
    const Expression expression = context.expressionOf(operation, kernel);
    const std::string what = expression.text.empty() ? "this index" : "'" + expression.text + "'";
    FindingBuilder finding = context.reportFault(
        expression.range, what + " overflows 32 bits; compute the index in 64", overflow.premises, &kernel);
    finding
        .detail(llvm::formatv("in {0} it comes to {1}, and the most that fits is {2}",
                              threadName(overflow.thread, each), overflow.value,
                              overflow.isSigned ? uint64_t{INT32_MAX} : uint64_t{UINT32_MAX}))
        .help("widen one operand before the multiplication, as in size_t(blockIdx.x) * blockDim.x, and keep "
              "the result in a 64-bit variable")
        .calledFrom(operation.site)
        .launchedAs(each)
        .fix(fixes::widenIndex(context, kernel, each));
    for (const Overflow& other : llvm::drop_begin(each.faults.overflows))
      if (const Position& place = kernel.operations[other.operation].site.position;
          place.line != operation.site.position.line)
        finding.note(place, "this overflows too");
  });
}

const RegisteredCheck kCheck({
    .name = "index-overflow",
    .group = CheckGroup::Correctness,
    .summary = "32-bit arithmetic on an index that needs 64 bits",
    .explanation = R"(
Fires when an index into global memory is computed in 32 bits although the source gives its sizes as 64-bit
integers, or as constants or bounds too large for that. `size_t i = blockIdx.x * blockDim.x + threadIdx.x` is the
usual case: the product wraps before it is widened.

Quiet on code that is `int` throughout, on hashes and masks, which wrap by design, and where the sizes that it would
take fit no grid or no memory.

Widen one operand before multiplying.

An unsafe fix widens the products, and the variable that holds the index.
)",
    .badExample = R"(
__global__ void clear(float* v, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 0.0f;
}

void launch(float* v, size_t n) { clear<<<(n + 255) / 256, 256>>>(v, n); }
)",
    .goodExample = R"(
__global__ void clear(float* v, size_t n) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 0.0f;
}

void launch(float* v, size_t n) { clear<<<(n + 255) / 256, 256>>>(v, n); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
