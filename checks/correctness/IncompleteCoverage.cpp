#include "checks/CheckContext.h"
#include "checks/fixes/Fixes.h"

namespace cudalint {
namespace {

void reportShortGrid(CheckContext& context, const Kernel& kernel, const Run& run, const DroppedTail& tail) {
  context
      .reportFault(context.launchOf(run)->range,
                   llvm::formatv("the grid of '{0}' ends before '{1}' does; size it by the block that is "
                                 "launched, or use a grid-stride loop",
                                 kernel.name, tail.itemsName),
                   tail.premises, &kernel)
      .detail(llvm::formatv("along {0}, {1} blocks of {2} threads cover {3} of {4} items",
                            axisName(tail.axis), run.grid[tail.axis], run.block[tail.axis], tail.covered,
                            tail.items));
}

void reportWrongStart(CheckContext& context, const Kernel& kernel, const Run& run, const DroppedTail& tail) {
  context
      .reportFault(context.expressionOf(kernel.operations[*tail.loop], kernel).range,
                   "the loop steps by the whole grid, but its threads start on the same items; start at "
                   "blockIdx.x * blockDim.x + threadIdx.x",
                   tail.premises, &kernel)
      .detail(llvm::formatv(
          "{0} threads start on only {1} different items, and so leave out the rest of each {0}", tail.items,
          tail.covered))
      .launchedAs(run);
}

void run(CheckContext& context) {
  context.forEachRun([&](const Kernel& kernel, const Run& each) {
    for (const DroppedTail& tail : each.faults.droppedTails) {
      if (tail.divisor == 0) {
        (tail.kind == DroppedTail::Kind::WrongStart ? reportWrongStart : reportShortGrid)(context, kernel,
                                                                                          each, tail);
        continue;
      }
      const Range range = tail.loop ? context.expressionOf(kernel.operations[*tail.loop], kernel).range
                                    : context.launchOf(each)->range;
      const std::string items = tail.itemsName.empty() ? std::to_string(tail.items) : tail.itemsName;
      const std::string what = tail.loop ? "the loop" : llvm::formatv("the grid of '{0}'", kernel.name).str();
      context
          .reportFault(range,
                       llvm::formatv("{0} leaves out the last elements; round up with ({1} + {2}) / {3}",
                                     what, items, tail.divisor - 1, tail.divisor),
                       tail.premises, &kernel)
          .detail(llvm::formatv("{0} / {1} rounds down to {2}, which covers {3} of {0} items", tail.items,
                                tail.divisor, tail.items / tail.divisor,
                                tail.items - tail.items % tail.divisor))
          .launchedAs(each)
          .fix(fixes::roundUp(context, kernel, each, tail));
    }
  });
}

const RegisteredCheck kCheck({
    .name = "incomplete-coverage",
    .group = CheckGroup::Correctness,
    .summary = "A grid or a tile loop that drops the last elements",
    .explanation = R"(
`n / 256` rounds down, so a grid of that size leaves out up to 255 elements; so does a loop over `n / TILE` tiles.
`ceil(n / 256)` is no better, since the integer division comes first. It also fires when the kernel tests its
index against a size that the grid never gets to: a capped grid with no loop, one sized for other blocks, or
one whose axes are swapped; and on a grid-stride loop whose threads start on the same items.

Quiet on grid-stride loops, on a tail that the kernel or the host handles elsewhere, and where the source asserts
or tests that the size divides.

Round up with `(n + 255) / 256`, and guard the accesses.

An unsafe fix rounds the division up.
)",
    .badExample = R"(
__global__ void scale(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2.0f;
}

void launch(float* v, int n) { scale<<<n / 256, 256>>>(v, n); }
)",
    .goodExample = R"(
__global__ void scale(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2.0f;
}

void launch(float* v, int n) { scale<<<(n + 255) / 256, 256>>>(v, n); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
