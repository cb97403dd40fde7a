#include "checks/support/HostEvents.h"

namespace cudalint {
namespace {

void run(CheckContext& context) {
  const Unit& unit = context.unit();
  for (const HostTrace& trace : unit.host.traces)
    for (const HostEvent& event : trace.events)
      if (!event.unusedStream.empty() || event.isInTensorFunction)
        context.report(event.range,
                       llvm::formatv("{0} goes into the default stream; {1} {2}",
                                     event.kind == EventKind::Launch ? "this launch" : event.function,
                                     event.kind == EventKind::Launch || event.isAsync
                                         ? "pass it"
                                         : "use " + event.function + "Async with",
                                     event.unusedStream.empty() ? "at::cuda::getCurrentCUDAStream()"
                                                                : "'" + event.unusedStream + "'"));
}

const RegisteredCheck kCheck({
    .name = "default-stream",
    .group = CheckGroup::Advice,
    .since = "0.2.0",
    .summary = "Work goes into the default stream though its function has another",
    .explanation = R"(
Fires on a launch, a fill or an asynchronous copy that names no stream, in a function that is handed a stream or an
`at::Tensor`. Its caller's stream may be one that does not wait for the default stream, and a graph cannot capture it.

Quiet on a blocking copy, and where the stream is a variable that happens to be zero. If both streams are in sight and
the work races, `stream-race` says so.
)",
    .badExample = R"(
__global__ void clear(float* v) { v[threadIdx.x] = 0.0f; }

void launch(float* v, cudaStream_t stream) { clear<<<1, 256>>>(v); }
)",
    .goodExample = R"(
__global__ void clear(float* v) { v[threadIdx.x] = 0.0f; }

void launch(float* v, cudaStream_t stream) { clear<<<1, 256, 0, stream>>>(v); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
