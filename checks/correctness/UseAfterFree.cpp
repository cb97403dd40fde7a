#include "checks/support/HostEvents.h"

namespace cudalint {
namespace {

void report(CheckContext& context, const HostTrace& trace, const HostEvent& release, const HostEvent& use) {
  const Unit& unit = context.unit();
  const BufferId buffer = *release.target.buffer;
  const std::string name = bufferName(buffer, unit);
  const bool isMemory = llvm::StringRef(release.function).contains("Free");
  const llvm::StringRef released = isMemory ? "freed" : "destroyed";
  const std::string message =
      use.kind == EventKind::Release && use.target.buffer == buffer
          ? llvm::formatv("{0} is {1} twice; give it one owner", name, released).str()
          : llvm::formatv("{0} uses {1} after it was {2}; release it after its last use", actorOf(use, unit),
                          name, released)
                .str();
  FindingBuilder finding = context.reportFault(use.range, message, assumptionOf(trace));
  if (!use.callers.empty()) finding.note(use.callers.front(), "called from here");
  const bool isSamePlace = release.range == use.range && !release.callers.empty();
  finding.note(isSamePlace ? release.callers.front() : release.range.begin,
               llvm::formatv("it is {0} {1}", released, isSamePlace ? "first from here" : "here"));
  finding.allocatedAt(buffer);
}

void checkTrace(CheckContext& context, const HostTrace& trace) {
  const Unit& unit = context.unit();
  std::map<BufferId, const HostEvent*> releases;
  for (const HostEvent& event : trace.events) {
    if (event.kind == EventKind::LostCode) releases.clear();
    if (event.kind == EventKind::UnknownCall)
      std::erase_if(releases, [&](const auto& entry) {
        const Buffer& buffer = unit.host.buffers[entry.first];
        return buffer.isKept || buffer.kind == BufferKind::Unknown;
      });
    // Code out of sight may only print or compare a pointer.
    if (!releases.empty() && event.kind != EventKind::Escape && event.bytes.value() != 0)
      for (const BufferId buffer : operandsOf(event, unit))
        if (const auto found = releases.find(buffer);
            found != releases.end() && followFrom(found->second->facts, event.facts)) {
          report(context, trace, *found->second, event);
          releases.erase(found);
        }
    if (event.kind == EventKind::Release && event.target.buffer && event.target.offset.value() == 0)
      releases[*event.target.buffer] = &event;
  }
}

void run(CheckContext& context) {
  const Unit& unit = context.unit();
  for (const HostTrace& trace : unit.host.traces)
    checkTrace(context, trace);
  for (const StreamHazard& hazard : unit.streamHazards) {
    const HostEvent& launch = unit.host.traces[hazard.trace].events[hazard.earlier];
    const HostEvent& release = unit.host.traces[hazard.trace].events[hazard.later];
    if (release.kind != EventKind::Release || release.isAsync) continue;
    context
        .reportFault(
            release.range,
            llvm::formatv("{0} is destroyed while {1} may still sample it; wait for its stream first",
                          bufferName(hazard.buffer, unit), actorOf(launch, unit)),
            "the runtime does not say that this call waits")
        .note(launch.range.begin, "this returns before it is done");
  }
}

const RegisteredCheck kCheck({
    .name = "use-after-free",
    .group = CheckGroup::Correctness,
    .since = "0.2.0",
    .summary = "A buffer, stream, event or texture is used or freed after it was freed",
    .explanation = R"(
Fires when a kernel, a copy, a runtime call or the host uses memory or a handle after `cudaFree`, `cudaFreeHost`,
`cudaFreeAsync` or the handle's `Destroy`, and when either is released twice. A class that frees in its destructor and
is passed by value does that. Also warns when a texture is destroyed while a kernel in a stream other than the
default one may still sample it.

Quiet if the release is under a condition that the use is not, and if code out of sight may have replaced the pointer.
)",
    .badExample = R"(
__global__ void clear(float* v) { v[threadIdx.x] = 0.0f; }

void launch() {
  float* v;
  cudaMalloc(&v, 256 * sizeof(float));
  cudaFree(v);
  clear<<<1, 256>>>(v);
}
)",
    .goodExample = R"(
__global__ void clear(float* v) { v[threadIdx.x] = 0.0f; }

void launch() {
  float* v;
  cudaMalloc(&v, 256 * sizeof(float));
  clear<<<1, 256>>>(v);
  cudaFree(v);
}
)",
    .run = run,
});

} // namespace
} // namespace cudalint
