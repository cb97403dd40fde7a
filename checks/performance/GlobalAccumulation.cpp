#include "checks/fixes/Fixes.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

constexpr double kLeastTurns = 4;

double turnsOf(const MeasuredAccess& measured) { return measured.cost.requests / measured.run.costs->warps; }

bool accumulates(const MeasuredAccess& measured) {
  return measured.access.accumulatesInLoop && !measured.access.isVolatile && turnsOf(measured) >= kLeastTurns;
}

void run(CheckContext& context) {
  for (const auto& group : context.groupByLoop(MemorySpace::Global, accumulates)) {
    const MeasuredAccess& measured = group.front();
    const Expression expression = context.expressionOf(measured.access, measured.kernel);
    const FixOffer offer = fixes::accumulateInRegister(context, measured);
    FindingBuilder finding = context.reportCost(
        measured, quoted(expression, measured.array) +
                      " goes to global memory in every turn; accumulate in a local variable and store once" +
                      (offer.isRuledOut ? ", if nothing else needs it meanwhile" : ""));
    finding.detail(figure(turnsOf(measured)) + " stores per thread")
        .launchedAs(measured.run)
        .curedBy(Cure::Kind::KeepInRegisters, group)
        .onlyForGain()
        .fix(offer);
    context.noteOtherLines(finding, group, "and so does this");
  }
}

const RegisteredCheck kCheck({
    .name = "global-accumulation",
    .group = CheckGroup::Performance,
    .summary = "One global element is updated in every turn of a loop",
    .explanation = R"(
The compiler cannot keep `sums[col]` in a register while other pointers may alias it, so each turn loads and stores
it. Fires on a global element that a loop updates in place without moving on.

Quiet when the pointer is `__restrict__` or `volatile`, in loops with a barrier, where nothing else in the loop can
alias the element, and where the time model sees no gain.

Accumulate in a local variable and store once.

The fix that does so is unsafe, since another pointer may alias the element.
)",
    .badExample = R"(
__global__ void sumColumns(const float* m, float* sums, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  for (int row = 0; row < rows; ++row) sums[col] += m[row * cols + col];
}

void launch(const float* m, float* sums, int n) { sumColumns<<<(n + 255) / 256, 256>>>(m, sums, n, n); }
)",
    .goodExample = R"(
__global__ void sumColumns(const float* m, float* sums, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  float sum = sums[col];
  for (int row = 0; row < rows; ++row) sum += m[row * cols + col];
  sums[col] = sum;
}

void launch(const float* m, float* sums, int n) { sumColumns<<<(n + 255) / 256, 256>>>(m, sums, n, n); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
