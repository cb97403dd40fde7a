#include "checks/fixes/Fixes.h"
#include "checks/support/Overflows.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

constexpr const char* kAdvice = "; compute it in 64";

void reportIndex(CheckContext& context, const Kernel& kernel, const Run& run, const Overflow& overflow) {
  const Operation& operation = kernel.operations[overflow.operation];
  const Expression expression = context.expressionOf(operation, kernel);
  FindingBuilder finding = context.reportFault(
      expression.range, subjectOf(expression) + " overflows 32 bits" + thresholdOf(overflow.size) + kAdvice,
      overflow.premises, &kernel);
  finding
      .detail(llvm::formatv("in {0} it comes to {1}, and the most that fits is {2}",
                            threadName(overflow.thread, run), overflow.value,
                            overflow.isSigned ? uint64_t{INT32_MAX} : uint64_t{UINT32_MAX}))
      .help("widen one operand before the multiplication, as in size_t(blockIdx.x) * blockDim.x, and keep "
            "the result in a 64-bit variable")
      .calledFrom(operation.site)
      .launchedAs(run)
      .fix(fixes::widenIndex(context, kernel, run));
  for (const Overflow& other : llvm::drop_begin(run.faults.overflows))
    if (const Position& place = kernel.operations[other.operation].site.position;
        place.line != operation.site.position.line)
      finding.note(place, "this overflows too");
}

void run(CheckContext& context) {
  const Unit& unit = context.unit();
  // A kernel whose indices are too narrow needs one change of type, however many products wrap.
  for (const auto& [kernel, run, overflow] : firstOverflowsOf(unit, /*wantsLimits=*/false))
    reportIndex(context, *kernel, *run, *overflow);
  for (const HostOverflow& overflow : unit.hostOverflows) {
    if (overflow.showsLimit) continue;
    const HostProduct& product = unit.host.narrowProducts[overflow.product];
    context
        .reportFault(product.range,
                     "'" + product.text + "' overflows 32 bits" + thresholdOf(product, unit) + kAdvice,
                     overflow.premises, nullptr)
        .detail(llvm::formatv("it comes to {0}, and the most that fits is {1}", overflow.value,
                              product.isSigned ? uint64_t{INT32_MAX} : uint64_t{UINT32_MAX}))
        .help("widen the first operand, and keep the result in a 64-bit variable")
        .allocatedAt(product.buffer)
        .fix(fixes::widenProduct(context, product.range));
  }
}

const RegisteredCheck kCheck({
    .name = "index-overflow",
    .group = CheckGroup::Correctness,
    .summary = "32-bit arithmetic on an index that needs 64 bits",
    .explanation = R"(
Fires when an index into global memory, or the host's offset or byte count, is computed in 32 bits although the source
shows that more was meant: its sizes are 64-bit integers or were narrowed from such, as a tensor's are; they are
constants, bounds or `sizes` in the config too large for 32 bits; or the host multiplies the same sizes in 64 bits
elsewhere. `size_t i = blockIdx.x * blockDim.x + threadIdx.x` is the usual case: the product wraps before it is widened.
A kernel gets one finding, which names the smallest array that breaks it.

Quiet on hashes and masks, which wrap by design, where a test or the config bounds the sizes, and where it would take
an array of more than 128 GiB. Code that is `int` throughout is left to `size-limit`.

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
