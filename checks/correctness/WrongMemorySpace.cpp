#include "checks/support/HostEvents.h"

namespace cudalint {
namespace {

void checkLaunch(CheckContext& context, const HostTrace& trace, const Launch& launch) {
  const Unit& unit = context.unit();
  const Kernel& kernel = unit.kernels[launch.kernel];
  for (const BufferUse& use : buffersUsedBy(launch, unit)) {
    const Buffer& buffer = unit.host.buffers[use.buffer];
    if (buffer.isGlobalVariable && buffer.kind == BufferKind::Device)
      context
          .reportFault(launch.range,
                       llvm::formatv("on the host, '{0}' is not the address of the device variable; get that "
                                     "from cudaGetSymbolAddress",
                                     buffer.name),
                       assumptionOf(trace), &kernel)
          .allocatedAt(use.buffer);
    if (buffer.kind != BufferKind::Host) continue;
    FindingBuilder finding = context.reportFault(
        launch.range,
        llvm::formatv("'{0}' {1} {2}, which is host memory; pass a copy made with cudaMalloc and cudaMemcpy",
                      kernel.name, use.isWritten ? "writes" : "reads", bufferName(use.buffer, unit)),
        assumptionOf(trace), &kernel);
    finding.allocatedAt(use.buffer);
    if (!launch.callers.empty()) finding.note(launch.callers.front(), "called from here");
  }
}

void checkTransfer(CheckContext& context, const HostTrace& trace, const HostEvent& event) {
  const Unit& unit = context.unit();
  if (event.kind == EventKind::Copy && event.direction == CopyDirection::Inferred) return;
  const bool toDevice = event.kind == EventKind::Fill || event.direction == CopyDirection::HostToDevice ||
                        event.direction == CopyDirection::DeviceToDevice;
  const bool fromDevice =
      event.direction == CopyDirection::DeviceToHost || event.direction == CopyDirection::DeviceToDevice;
  for (const auto& [pointer, isOnDevice, role] :
       {std::tuple{&event.target, toDevice, "target"}, std::tuple{&event.source, fromDevice, "source"}}) {
    if (kindOf(*pointer, unit) != (isOnDevice ? BufferKind::Host : BufferKind::Device)) continue;
    const std::string message = llvm::formatv(
        "{0} takes its {1}, {2}, for {3} memory, but it is {4} memory; {5}", event.function, role,
        bufferName(*pointer->buffer, unit), isOnDevice ? "device" : "host", isOnDevice ? "host" : "device",
        event.kind == EventKind::Fill ? "use memset" : "check the direction and the order of the pointers");
    context
        .reportFault(event.range, message,
                     isOnDevice ? assumptionOf(trace)
                                : "the runtime may go by the pointer and not by the direction")
        .allocatedAt(pointer->buffer);
  }
}

void run(CheckContext& context) {
  const Unit& unit = context.unit();
  for (const HostTrace& trace : unit.host.traces) {
    std::set<BufferId> told;
    for (const HostEvent& event : trace.events) {
      if (event.kind == EventKind::Launch) checkLaunch(context, trace, unit.host.launches[event.launch]);
      if (event.isTransfer()) checkTransfer(context, trace, event);
      const bool touches = event.kind == EventKind::HostRead || event.kind == EventKind::HostWrite;
      if (touches && kindOf(event.target, unit) == BufferKind::Device &&
          told.insert(*event.target.buffer).second)
        context
            .reportFault(event.range,
                         llvm::formatv("the host {0} {1}, which is device memory; copy it with cudaMemcpy",
                                       event.kind == EventKind::HostRead ? "reads" : "writes",
                                       bufferName(*event.target.buffer, unit)),
                         assumptionOf(trace))
            .allocatedAt(event.target.buffer);
    }
  }
}

const RegisteredCheck kCheck({
    .name = "wrong-memory-space",
    .group = CheckGroup::Correctness,
    .summary = "Host memory used on the device, or device memory on the host",
    .explanation = R"(
Fires when a kernel reads or writes through a pointer to ordinary host memory, when the host dereferences a pointer
from `cudaMalloc`, and when the direction of a `cudaMemcpy` contradicts its pointers.

Quiet on managed, pinned and registered memory, and on pointers whose origin is not in the file. Systems with
heterogeneous memory management let kernels use host memory; ignore this check if you target only those.
)",
    .badExample = R"(
#include <vector>

__global__ void clear(float* v) { v[threadIdx.x] = 0.0f; }

void launch() {
  std::vector<float> host(256);
  clear<<<1, 256>>>(host.data());
}
)",
    .goodExample = R"(
__global__ void clear(float* v) { v[threadIdx.x] = 0.0f; }

void launch() {
  float* device;
  cudaMalloc(&device, 256 * sizeof(float));
  clear<<<1, 256>>>(device);
}
)",
    .run = run,
});

} // namespace
} // namespace cudalint
