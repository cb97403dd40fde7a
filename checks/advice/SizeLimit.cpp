#include "checks/support/Overflows.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

constexpr const char* kHelp =
    "if sizes stay below that, assert it, or state it under `sizes` in .cudalint.yaml";

void reportIndices(CheckContext& context) {
  for (const auto& [kernel, run, overflow] : firstOverflowsOf(context.unit(), /*wantsLimits=*/true)) {
    const Operation& operation = kernel->operations[overflow->operation];
    const Expression expression = context.expressionOf(operation, *kernel);
    context
        .report(expression.range, subjectOf(expression) + " overflows 32 bits" + thresholdOf(overflow->size),
                kernel)
        .detail(llvm::formatv("in {0} it comes to {1}", threadName(overflow->thread, *run), overflow->value))
        .help(kHelp)
        .calledFrom(operation.site)
        .launchedAs(*run);
  }
}

void reportHostProducts(CheckContext& context) {
  const Unit& unit = context.unit();
  // A program that is `int` throughout repeats one limit in each allocation and copy.
  std::set<std::vector<SymbolId>> told;
  for (const HostOverflow& overflow : unit.hostOverflows) {
    const HostProduct& product = unit.host.narrowProducts[overflow.product];
    const SymbolSet symbols = product.term.symbols();
    if (overflow.showsLimit && told.emplace(symbols.begin(), symbols.end()).second)
      context.report(product.range, "'" + product.text + "' overflows 32 bits" + thresholdOf(product, unit))
          .detail(llvm::formatv("with {0} it comes to {1}", overflow.values, overflow.value))
          .help(kHelp);
  }
}

void reportLaunches(CheckContext& context) {
  std::set<Position> told;
  context.forEachRun([&](const Kernel& kernel, const Run& run) {
    const Launch* launch = context.launchOf(run);
    if (!launch || !run.limit || !told.insert(launch->range.begin).second) return;
    const LaunchLimit& limit = *run.limit;
    const std::string what =
        limit.gridAxis
            ? llvm::formatv("a grid has at most {0} blocks along {1}", limit.most, axisName(*limit.gridAxis))
                  .str()
            : llvm::formatv("a block has at most {0} threads", limit.most).str();
    context.report(launch->range, "this launch fails from " + limit.values + " on: " + what, &kernel)
        .help(std::string(limit.gridAxis ? "put that size on x, or loop over it; "
                                         : "loop over it with a fixed block; ") +
              kHelp);
  });
}

void run(CheckContext& context) {
  reportIndices(context);
  reportHostProducts(context);
  reportLaunches(context);
}

const RegisteredCheck kCheck({
    .name = "size-limit",
    .group = CheckGroup::Advice,
    .since = "0.2.0",
    .summary = "The smallest sizes at which `int` code wraps, or a launch fails",
    .explanation = R"(
Fires where a size that the source leaves open has a limit that nothing states: an index, an offset or a byte count in
code that is `int` throughout, a size on the grid's y or z axis, which ends at 65,535, or a size that is the block's,
which ends at 1,024. It names the smallest array or size that breaks it.

Quiet where a test, an assert or `sizes` in the config keeps the size below that, and where no card could hold the
array. If the config allows more, or the sizes are 64 bits wide, `index-overflow` or `invalid-launch` reports it.
)",
    .badExample = R"(
__global__ void halve(float* table, size_t width) { table[blockIdx.y * width + threadIdx.x] *= 0.5f; }

void launch(float* table, int rows) { halve<<<dim3(1, rows), 256>>>(table, 256); }
)",
    .goodExample = R"(
__global__ void halve(float* table, size_t width) { table[blockIdx.x * width + threadIdx.x] *= 0.5f; }

void launch(float* table, int rows) { halve<<<rows, 256>>>(table, 256); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
