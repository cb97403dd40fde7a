#include "checks/CheckContext.h"
#include "checks/fixes/Fixes.h"

namespace cudalint {
namespace {

void run(CheckContext& context) {
  for (const Promotion& promotion : context.unit().source.promotions)
    context
        .report(promotion.range,
                llvm::formatv("'{0}' makes this float arithmetic run in double precision; write '{1}'",
                              promotion.text, promotion.replacement))
        .fix(fixes::useSinglePrecision(context, promotion));
}

const RegisteredCheck kCheck({
    .name = "double-promotion",
    .group = CheckGroup::Advice,
    .summary = "A double literal or call in float code",
    .explanation = R"(
`0.5` is a `double`, and drags the `float` beside it into double precision, which most GPUs run many times slower.
Fires on such literals, and on calls that pick a `double` overload for a `float`. It matters only where there is
much arithmetic: the measured gain ran from 2% to 8x.

Quiet where the `float` is cast on purpose. Add the `f`; the result may differ in its last bits.

An unsafe fix adds it.
)",
    .badExample = R"(
__global__ void halve(float* v) { v[threadIdx.x] = v[threadIdx.x] * 0.5; }
)",
    .goodExample = R"(
__global__ void halve(float* v) { v[threadIdx.x] = v[threadIdx.x] * 0.5f; }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
