#include "checks/fixes/Fixes.h"
#include "checks/support/HostEvents.h"

namespace cudalint {
namespace {

/// What is still writing each buffer.
using Pending = std::map<BufferId, const HostEvent*>;

bool isSharedWithHost(BufferId buffer, const Unit& unit) {
  const BufferKind kind = unit.host.buffers[buffer].kind;
  return kind == BufferKind::Managed || kind == BufferKind::Pinned;
}

/// A copy to pageable memory blocks even when it is called asynchronous.
bool waits(const HostEvent& event, const Unit& unit) {
  if (event.kind != EventKind::Copy)
    return event.kind == EventKind::Synchronize || event.kind == EventKind::UnknownCall;
  const BufferKind target = kindOf(event.target, unit);
  return !event.isAsync || target == BufferKind::Host || target == BufferKind::Unknown;
}

void checkRead(CheckContext& context, const HostTrace& trace, const HostEvent& read, Pending& pending) {
  const auto found = pending.find(*read.target.buffer);
  if (found == pending.end() || !mayBothHold(found->second->facts, read.facts)) return;
  const HostEvent& writer = *found->second;
  const Buffer& buffer = context.unit().host.buffers[found->first];
  // Another part of the buffer may be the one that is ready, as in double buffering.
  const bool isPart = writer.kind != EventKind::Launch &&
                      !(buffer.bytes && writer.bytes && buffer.bytes.core().sameAs(writer.bytes.core()));
  if (isPart && !writer.target.offset.sameAs(read.target.offset)) return;
  FindingBuilder finding = context.reportFault(
      read.range,
      llvm::formatv("the host reads {0} while {1} may still be writing it; call {2} first",
                    bufferName(found->first, context.unit()),
                    writer.kind == EventKind::Launch ? "a kernel" : writer.function,
                    writer.stream != 0 ? "cudaStreamSynchronize" : "cudaDeviceSynchronize"),
      assumptionOf(trace));
  finding.note(writer.range.begin, "this returns before it is done").allocatedAt(found->first);
  finding.fix(fixes::synchronize(context, writer, read));
  if (!read.callers.empty()) finding.note(read.callers.front(), "called from here");
  std::erase_if(pending, [&](const auto& entry) { return entry.second == &writer; });
}

void run(CheckContext& context) {
  const Unit& unit = context.unit();
  for (const HostTrace& trace : unit.host.traces) {
    Pending pending;
    bool areStreamsLinked = false;
    for (const HostEvent& event : trace.events) {
      areStreamsLinked |= event.kind == EventKind::LinkStreams;
      if (waits(event, unit))
        std::erase_if(pending, [&](const auto& entry) {
          const HostEvent& writer = *entry.second;
          const bool isEarlier = !event.waitsUpTo || &writer < trace.events.data() + *event.waitsUpTo;
          return isEarlier && (areStreamsLinked || event.stream == 0 || writer.stream == 0 ||
                               writer.stream == event.stream);
        });
      if (event.kind == EventKind::Launch) {
        for (const BufferUse& use : buffersUsedBy(unit.host.launches[event.launch], unit))
          if (use.isWritten && isSharedWithHost(use.buffer, unit)) pending[use.buffer] = &event;
      } else if (event.isAsync && event.target.buffer && isSharedWithHost(*event.target.buffer, unit)) {
        pending[*event.target.buffer] = &event;
      } else if (event.kind == EventKind::HostRead) {
        checkRead(context, trace, event, pending);
      }
    }
  }
}

const RegisteredCheck kCheck({
    .name = "missing-sync",
    .group = CheckGroup::Correctness,
    .summary = "The host reads a result before waiting for it",
    .explanation = R"(
Launches and asynchronous copies return before they are done. Fires when the host reads managed or pinned memory
that one of them writes, with no synchronisation in between.

Quiet after `cudaDeviceSynchronize`, after waiting for that stream or for an event, after a blocking copy, and after
a call into code that is not in the file, which may have waited. A copy from host to host always blocks.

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
