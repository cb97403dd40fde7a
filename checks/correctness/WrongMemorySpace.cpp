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

std::optional<BufferId> hostBufferIn(const StoredPointer& stored, const Launch& launch) {
  for (const ArgumentField& field : launch.arguments) {
    const std::optional<int64_t> start = field.pointer.offset.signedValue();
    if (field.parameter != stored.parameter || field.offset != stored.parameterOffset || !start) continue;
    for (const KnownMemory& known : llvm::reverse(launch.memory))
      if (known.buffer == field.pointer.buffer && known.offset.signedValue() == *start + stored.offset)
        return known.hostPointee;
  }
  return std::nullopt;
}

/// A struct that was copied to the device, with a member that still points to the host.
void checkStoredPointers(CheckContext& context, const HostTrace& trace, unsigned index) {
  const Unit& unit = context.unit();
  const Launch& launch = unit.host.launches[index];
  const Kernel& kernel = unit.kernels[launch.kernel];
  const auto measured = kernel.measuredRuns.find(index);
  if (launch.memory.empty() || measured == kernel.measuredRuns.end()) return;
  const Run& run = kernel.runs[measured->second];
  std::set<BufferId> told;
  for (const auto [access, cost] : llvm::zip(kernel.accesses, run.costs->accesses)) {
    const std::optional<BufferId> buffer =
        access.through && cost.requests != 0 ? hostBufferIn(*access.through, launch) : std::nullopt;
    if (!buffer || unit.host.buffers[*buffer].kind != BufferKind::Host || !told.insert(*buffer).second)
      continue;
    const Expression expression = context.expressionOf(access, kernel);
    context
        .reportFault(expression.range,
                     llvm::formatv("'{0}' is in {1}, which is host memory; copy that to the device too, and "
                                   "store the copy's address",
                                   expression.text, bufferName(*buffer, unit)),
                     cost.control == DataControl::None ? assumptionOf(trace)
                                                       : "it takes data that sends threads this way",
                     &kernel)
        .calledFrom(access.site)
        .launchedAs(run)
        .allocatedAt(buffer);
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
      if (event.kind == EventKind::Launch) {
        checkLaunch(context, trace, unit.host.launches[event.launch]);
        checkStoredPointers(context, trace, event.launch);
      }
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
Fires when a kernel reads or writes through a pointer to ordinary host memory, be it an argument or a member of
a struct that was copied to the device; when the host dereferences a pointer
from `cudaMalloc`, and when the direction of a `cudaMemcpy` contradicts its pointers.

Quiet on managed, pinned and registered memory, and on pointers whose origin is out of sight. Systems with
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
