#include "checks/fixes/Fixes.h"
#include "checks/support/Overruns.h"
#include "checks/support/TileSizes.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

std::string remedyFor(const Overrun& overrun, const Array& array, const Access& access,
                      const FixOffer& offer) {
  if (overrun.offset < 0) return "keep the index from going negative";
  if (array.isDynamicShared) return "pass more shared memory at the launch, or bound the index";
  if (access.requestBytes != access.bytes || (array.elementBytes != 0 && access.bytes > array.elementBytes))
    return "handle the last elements one by one";
  if (overrun.bound || overrun.offset == overrun.impliedBytes.value_or(array.bytes.value_or(0)))
    return offer.isRuledOut ? "it is one past the end: indices start at 0"
                            : "it is one past the end, as with <= for <";
  return "tighten the test of the index, or enlarge the array";
}

void report(CheckContext& context, const Kernel& kernel, const Run& run, const Overrun& overrun,
            const std::string& condition) {
  const Access& access = kernel.accesses[overrun.event.access];
  const Array& array = run.arrays[overrun.array];
  const Expression expression = context.expressionOf(access, kernel);
  const FixOffer offer = fixes::tightenComparison(context, kernel, run, overrun);
  FindingBuilder finding =
      context.reportFault(expression.range,
                          llvm::formatv("{0} is out of bounds; {1}", quoted(expression, array),
                                        remedyFor(overrun, array, access, offer)),
                          overrun.premises, &kernel);
  finding.detail(witnessOf(overrun, kernel, run))
      .calledFrom(access.site)
      .launchedAs(run)
      .allocatedAt(array.buffer)
      .fix(condition.empty() || offer.fix ? offer : fixes::assertSizes(context, kernel, condition));
  if (!condition.empty()) finding.help(helpOnTileSizes(condition));
  if (overrun.bound)
    finding.note(context.expressionOf(kernel.operations[overrun.bound->test], kernel).range.begin,
                 "this test lets the bound itself through");
  std::set lines{expression.range.begin.line};
  for (const Overrun& other : run.faults.overruns)
    if (const Position place = context.expressionOf(kernel.accesses[other.event.access], kernel).range.begin;
        (other.array == overrun.array || !condition.empty()) && lines.insert(place.line).second)
      finding.note(place, "this access is out of bounds too");
  if (const Variable* variable = context.unit().source.findVariable(array.name, access.site.position);
      variable && variable->space == array.space && array.space != MemorySpace::Global)
    finding.note(variable->range.begin, "'" + array.name + "' is declared here");
}

bool hasOtherOverrun(const Kernel& kernel) {
  return llvm::any_of(kernel.runs, [](const Run& run) {
    return llvm::any_of(run.faults.overruns, [](const Overrun& overrun) { return !overrun.bound; });
  });
}

// An array that is too small is one fault, however many accesses pass its end; and so is a test that is too
// loose, and a size that is no multiple of its tile.
void reportKernel(CheckContext& context, const Kernel& kernel) {
  const std::string condition = conditionOnTileSizes(kernel);
  if (!condition.empty() && hasUnguardedAccess(kernel)) return;
  const bool hasKnownLength = hasOtherOverrun(kernel);
  std::set<OperationId> toldTests;
  for (const Run& each : kernel.runs) {
    std::set<std::pair<unsigned, bool>> told;
    for (const Overrun& overrun : each.faults.overruns) {
      if (lacksAnyGuard(overrun, kernel, each) ||
          (overrun.bound && (hasKnownLength || !toldTests.insert(overrun.bound->test).second)))
        continue;
      if (told.emplace(overrun.array, overrun.premises.empty()).second)
        report(context, kernel, each, overrun, condition);
      if (!condition.empty()) return;
    }
  }
}

void reportEmptyRows(CheckContext& context, const Kernel& kernel, const Run& run) {
  for (const EmptyRow& row : run.faults.emptyRows) {
    const Access& access = kernel.accesses[row.event.access];
    const Expression expression = context.expressionOf(access, kernel);
    context
        .reportFault(expression.range,
                     quoted(expression, run.arrays[row.array]) +
                         " is outside its row if that is empty; compare the row's two ends first",
                     row.premises, &kernel)
        .detail("an empty row at either end of the data takes the access outside the array")
        .calledFrom(access.site);
  }
}

void run(CheckContext& context) {
  for (const Kernel& kernel : context.unit().kernels)
    reportKernel(context, kernel);
  context.forEachRun([&](const Kernel& kernel, const Run& each) { reportEmptyRows(context, kernel, each); });
}

const RegisteredCheck kCheck({
    .name = "out-of-bounds",
    .group = CheckGroup::Correctness,
    .summary = "An access outside a shared, local or constant array, or a known buffer",
    .explanation = R"(
Fires with a thread, an index and a size for which an access leaves its array: `<=` for `<`, a halo that is not
allocated, a vector whose last lanes hang over the end, too little dynamic shared memory. Where the index has no
guard at all, `missing-bounds-check` speaks instead.

Where no size is visible, `i <= n` is a warning if the grid or the kernel's other code takes `n` for the count. So is
the first or last item of a row whose two ends are loaded and never compared.

Quiet where the index is loaded from memory, unless its type is too wide for a table that is meant to cover it; and
where a size that a caller passes may well be small enough for a fixed array.

An unsafe fix turns `<=` into `<`.
)",
    .badExample = R"(
__global__ void shift(const float* in, float* out) {
  __shared__ float tile[256];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x + 1];
}

void launch(const float* in, float* out) { shift<<<1, 256>>>(in, out); }
)",
    .goodExample = R"(
__global__ void shift(const float* in, float* out) {
  __shared__ float tile[256];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[(threadIdx.x + 1) % 256];
}

void launch(const float* in, float* out) { shift<<<1, 256>>>(in, out); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
