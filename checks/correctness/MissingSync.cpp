#include "checks/fixes/Fixes.h"
#include "checks/support/HostEvents.h"

namespace cudalint {
namespace {

void run(CheckContext& context) {
  const Unit& unit = context.unit();
  for (const StreamHazard& hazard : unit.streamHazards) {
    const HostEvent& writer = unit.host.traces[hazard.trace].events[hazard.earlier];
    const HostEvent& read = unit.host.traces[hazard.trace].events[hazard.later];
    if (read.kind != EventKind::HostRead) continue;
    reportHazard(context, hazard, read,
                 llvm::formatv("the host reads {0} while {1} may still be writing it; call {2} first",
                               bufferName(hazard.buffer, unit),
                               writer.kind == EventKind::Launch ? "a kernel" : writer.function,
                               writer.stream.handle ? "cudaStreamSynchronize" : "cudaDeviceSynchronize"))
        .note(writer.range.begin, "this returns before it is done")
        .allocatedAt(hazard.buffer)
        .fix(fixes::synchronize(context, writer, read));
  }
}

const RegisteredCheck kCheck({
    .name = "missing-sync",
    .group = CheckGroup::Correctness,
    .summary = "The host reads a result before waiting for it",
    .explanation = R"(
Launches and asynchronous copies return before they are done. Fires when the host reads managed or pinned memory
that one of them writes, with no synchronisation in between.

Quiet after `cudaDeviceSynchronize`; after a wait or a blocking copy in that stream, or in one that waits for it; after
a wait for an event that was recorded behind it; and after a call into code that is out of sight, which may have
waited. A query counts as a wait only if its answer is used. A copy from host to host always blocks.

An unsafe fix inserts the call before the read.
)",
    .badExample = R"(
__global__ void answer(int* out) { *out = 42; }

int ask() {
  int* result;
  cudaMallocManaged(&result, sizeof(int));
  answer<<<1, 1>>>(result);
  return *result;
}
)",
    .goodExample = R"(
__global__ void answer(int* out) { *out = 42; }

int ask() {
  int* result;
  cudaMallocManaged(&result, sizeof(int));
  answer<<<1, 1>>>(result);
  cudaDeviceSynchronize();
  return *result;
}
)",
    .run = run,
});

} // namespace
} // namespace cudalint
