#include "checks/fixes/Fixes.h"
#include "checks/support/Overruns.h"
#include "checks/support/TileSizes.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

struct Unguarded {
  const Run* run;
  AccessId access;
  unsigned array;
  std::string witness;
  Premises premises;
  bool hasIdleGuard = false;
};

std::string witnessOf(const Overshoot& overshoot, const Run& run) {
  const std::optional<Cover>& cover = run.covers[overshoot.axis];
  if (!cover)
    return llvm::formatv("nothing bounds the index along {0}, so a partial last block goes past the data",
                         axisName(overshoot.axis));
  return llvm::formatv("for {0} items along {1}, {2} blocks of {3} reach item {4}", cover->items,
                       axisName(overshoot.axis), run.grid[overshoot.axis], cover->divisor,
                       run.grid[overshoot.axis] * cover->divisor - 1);
}

std::vector<Unguarded> unguardedAccessesOf(const Kernel& kernel) {
  std::vector<Unguarded> found;
  for (const Run& run : kernel.runs) {
    for (const Overrun& overrun : run.faults.overruns)
      if (lacksAnyGuard(overrun, kernel, run))
        found.push_back(
            {&run, overrun.event.access, overrun.array, witnessOf(overrun, kernel, run), overrun.premises});
    for (const Overshoot& overshoot : run.faults.overshoots)
      found.push_back({&run, overshoot.access, overshoot.array, witnessOf(overshoot, run), overshoot.premises,
                       overshoot.hasIdleGuard});
  }
  std::ranges::stable_partition(found, [](const Unguarded& each) { return each.premises.empty(); });
  return found;
}

// One guard cures all the accesses of a kernel, so the later ones are notes for as long as there is room.
void run(CheckContext& context) {
  constexpr size_t kMostLinesInOne = 4;
  for (const Kernel& kernel : context.unit().kernels) {
    std::set<unsigned> lines;
    std::optional<FindingBuilder> finding;
    for (const Unguarded& each : unguardedAccessesOf(kernel)) {
      const Access& access = kernel.accesses[each.access];
      const Expression expression = context.expressionOf(access, kernel);
      if (!lines.insert(expression.range.begin.line).second) continue;
      if (finding) {
        if (lines.size() <= kMostLinesInOne)
          finding->note(expression.range.begin, "this access has no guard either");
        continue;
      }
      const Run& launch = *each.run;
      FixOffer offer = fixes::addBoundsGuard(context, kernel, launch);
      const std::string condition = offer.fix ? "" : conditionOnTileSizes(kernel);
      if (!condition.empty()) offer = fixes::assertSizes(context, kernel, condition);
      finding.emplace(context.reportFault(
          expression.range,
          quoted(expression, launch.arrays[each.array]) +
              (each.hasIdleGuard
                   ? " stands behind a test that lets the last threads run past the data; compare the index "
                     "with the length"
                   : " has no bounds check, and the last threads run past the data; test the index first"),
          each.premises, &kernel));
      finding->detail(each.witness)
          .calledFrom(access.site)
          .launchedAs(launch)
          .allocatedAt(launch.arrays[each.array].buffer)
          .fix(offer);
      if (!condition.empty())
        finding->help(helpOnTileSizes(condition));
      else if (kernel.hasBarrier)
        finding->help("guard the access alone: every thread must still get to the barrier");
      else if (offer.isRuledOut)
        finding->help("do not just return early: see what the threads past the end must still do");
    }
  }
}

const RegisteredCheck kCheck({
    .name = "missing-bounds-check",
    .group = CheckGroup::Correctness,
    .summary = "An access by thread index that nothing keeps inside the data",
    .explanation = R"(
A grid is usually rounded up, so its last block has threads past the end of the data. Fires on an access by thread
index that has no guard along some axis, or that comes before its guard, when the grid can overshoot or no launch
is in sight. It is an error where the buffer's size is visible. Otherwise the data is taken to be as long as the
numerator of the grid's division, and it is a warning.

A test is not trusted to be a guard: the last block must be seen to stop short. An access that is left outside the
test that its neighbours have counts too.

Quiet on grids that divide exactly, asserted divisibility, padded buffers and clamped indices, and on a kernel with
no launch in a file whose launches all divide without rounding up. A guard may be an early return, a ternary, a
test of a derived index or a test in a helper.

Test the index first. If a barrier or a shuffle follows, guard the access alone and let every thread go on.

An unsafe fix adds the guard in that way, if the kernel is told the length. A tiled kernel that is right for multiples
of its tile gets one finding, which names the `assert` that says so; the fix then adds that.
)",
    .badExample = R"(
__global__ void scale(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] *= 2.0f;
}

void launch(float* v, int n) { scale<<<(n + 255) / 256, 256>>>(v, n); }
)",
    .goodExample = R"(
__global__ void scale(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  v[i] *= 2.0f;
}

void launch(float* v, int n) { scale<<<(n + 255) / 256, 256>>>(v, n); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
