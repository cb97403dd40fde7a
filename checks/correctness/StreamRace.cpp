#include "checks/support/HostEvents.h"

namespace cudalint {
namespace {

std::string nameOf(const Stream& stream, const Unit& unit) {
  if (!stream.handle) return stream.kind == StreamKind::Legacy ? "the default stream" : "the thread's stream";
  const std::string& name = unit.host.buffers[*stream.handle].name;
  return llvm::formatv("{0}stream{1}", stream.kind == StreamKind::NonBlocking ? "the non-blocking " : "the ",
                       name.empty() ? "" : " '" + name + "'");
}

void run(CheckContext& context) {
  const Unit& unit = context.unit();
  for (const StreamHazard& hazard : unit.streamHazards) {
    const HostEvent& earlier = unit.host.traces[hazard.trace].events[hazard.earlier];
    const HostEvent& later = unit.host.traces[hazard.trace].events[hazard.later];
    if (later.kind == EventKind::HostRead || (later.kind == EventKind::Release && !later.isAsync)) continue;
    const bool isHost = later.kind == EventKind::HostWrite;
    // Where one of them forgot the stream that its function was given, that is the slip.
    const bool blamesEarlier = !isHost && !earlier.unusedStream.empty() && later.unusedStream.empty();
    const HostEvent& place = blamesEarlier ? earlier : later;
    const std::string cure = isHost                        ? "wait for its stream first"
                             : !place.unusedStream.empty() ? "pass '" + place.unusedStream + "' to this call"
                                                           : "order them with an event, or use one stream";
    const llvm::StringRef verb = later.kind == EventKind::Release ? "frees"
                                 : hazard.laterWrites             ? "writes"
                                                                  : "reads";
    FindingBuilder finding =
        reportHazard(context, hazard, place,
                     llvm::formatv("{0} {1} {2} while {3} may still be {4} it; {5}", actorOf(later, unit),
                                   verb, bufferName(hazard.buffer, unit), actorOf(earlier, unit),
                                   hazard.earlierWrites ? "writing" : "reading", cure));
    if (!isHost)
      finding.detail(llvm::formatv("the first is in {0} and the second in {1}, which does not wait for it",
                                   nameOf(earlier.stream, unit), nameOf(later.stream, unit)));
    finding.note(blamesEarlier ? later.range.begin : earlier.range.begin,
                 blamesEarlier ? "this does not wait for it" : "this returns before it is done");
    finding.allocatedAt(hazard.buffer);
  }
}

const RegisteredCheck kCheck({
    .name = "stream-race",
    .group = CheckGroup::Correctness,
    .since = "0.2.0",
    .summary = "Two streams, or a stream and the host, use one buffer in no order",
    .explanation = R"(
Work in different streams runs in any order. Fires when two launches, copies or fills touch the same bytes, one of them
writes, and no event or wait orders them. Also fires when the host overwrites pinned or managed memory that such work
still uses.

Quiet on disjoint slices, on two atomic accesses, between the default stream and a blocking one, and across a call into
code that is out of sight. A stream that was not seen to be created may be any other, so its work races only with
the host.
)",
    .badExample = R"(
__global__ void produce(float* v) { v[threadIdx.x] = 1.0f; }
__global__ void consume(const float* v, float* out) { out[threadIdx.x] = v[threadIdx.x]; }

void launch(float* v, float* out) {
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  produce<<<1, 256, 0, first>>>(v);
  consume<<<1, 256, 0, second>>>(v, out);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
}
)",
    .goodExample = R"(
__global__ void produce(float* v) { v[threadIdx.x] = 1.0f; }
__global__ void consume(const float* v, float* out) { out[threadIdx.x] = v[threadIdx.x]; }

void launch(float* v, float* out) {
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  produce<<<1, 256, 0, first>>>(v);
  cudaStreamSynchronize(first);
  consume<<<1, 256, 0, second>>>(v, out);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
}
)",
    .run = run,
});

} // namespace
} // namespace cudalint
