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

/// The first stands for all: they need one change of type.
void reportProducts(CheckContext& context, llvm::ArrayRef<const HostOverflow*> overflows) {
  const Unit& unit = context.unit();
  const HostOverflow& overflow = *overflows.front();
  const HostProduct& product = unit.host.narrowProducts[overflow.product];
  FindingBuilder finding = context.reportFault(
      product.range, "'" + product.text + "' overflows 32 bits" + thresholdOf(product, unit) + kAdvice,
      overflow.premises, nullptr);
  finding
      .detail(llvm::formatv("it comes to {0}, and the most that fits is {1}", overflow.value,
                            product.isSigned ? uint64_t{INT32_MAX} : uint64_t{UINT32_MAX}))
      .help("widen the first operand, and keep the result in a 64-bit variable")
      .allocatedAt(product.buffer)
      .fix(fixes::widenProduct(context, product.range));
  if (overflows.size() > 1)
    finding.detail("this function has " + std::to_string(overflows.size()) + " such products");
  for (const HostOverflow* other : overflows.drop_front())
    finding.note(unit.host.narrowProducts[other->product].range.begin, "this overflows too");
}

void run(CheckContext& context) {
  const Unit& unit = context.unit();
  // A kernel whose indices are too narrow needs one change of type, however many products wrap.
  for (const auto& [kernel, run, overflow] : firstOverflowsOf(unit, /*wantsLimits=*/false))
    reportIndex(context, *kernel, *run, *overflow);
  std::map<std::pair<std::string, std::string>, std::vector<const HostOverflow*>> byFunction;
  for (const HostOverflow& overflow : unit.hostOverflows) {
    const HostProduct& product = unit.host.narrowProducts[overflow.product];
    if (overflow.showsLimit) continue;
    if (overflow.premises.empty() || product.functions.empty())
      reportProducts(context, {&overflow});
    else
      byFunction[{product.range.begin.file, product.functions.back()}].push_back(&overflow);
  }
  for (auto& overflows : llvm::make_second_range(byFunction)) {
    // The more sizes go into a product, the sooner it wraps.
    std::ranges::stable_sort(overflows, std::greater(), [&](const HostOverflow* each) {
      return unit.host.narrowProducts[each->product].term.symbols().size();
    });
    reportProducts(context, overflows);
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
A kernel gets one finding, which names the smallest array that breaks it. A host function gets one warning.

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
