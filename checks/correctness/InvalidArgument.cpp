#include "checks/support/HostEvents.h"

namespace cudalint {
namespace {

std::string slipOf(const HostEvent& event) {
  switch (event.slip) {
  case ArgumentSlip::None: break;
  case ArgumentSlip::NoSymbol:
    return event.function +
           " is given a pointer, not a symbol; name the variable itself, with no '&' or cast";
  case ArgumentSlip::RealFill:
    return event.function + " sets bytes, and cannot fill with a floating-point value; use a kernel";
  case ArgumentSlip::WideFill:
    return event.function + " sets bytes, and keeps only the lowest of this value; use a kernel";
  }
  for (const Term& pitch : {event.targetPitch, event.sourcePitch})
    if (pitch.value() && event.bytes.value() > pitch.value() && event.rows.value() != 1)
      return llvm::formatv("{0} is given rows of {1} bytes, but a pitch of {2}; a pitch counts bytes",
                           event.function, *event.bytes.value(), *pitch.value());
  return {};
}

std::string wrongReleaseOf(const HostEvent& event, const Unit& unit) {
  if (!event.target.buffer || !llvm::StringRef(event.function).starts_with("cudaFree")) return {};
  const std::string name = bufferName(*event.target.buffer, unit);
  const BufferKind kind = kindOf(event.target, unit);
  if (event.function == "cudaFree" && (kind == BufferKind::Host || kind == BufferKind::Pinned))
    return llvm::formatv("cudaFree is given {0}, which is host memory; {1}", name,
                         kind == BufferKind::Pinned ? "use cudaFreeHost" : "release it as it was allocated");
  if (event.function == "cudaFreeHost" && (kind == BufferKind::Device || kind == BufferKind::Host))
    return llvm::formatv("cudaFreeHost is given {0}, which is not pinned memory; {1}", name,
                         kind == BufferKind::Device ? "use cudaFree" : "release it as it was allocated");
  if (kind != BufferKind::Unknown && event.target.offset.value().value_or(0) != 0)
    return llvm::formatv("{0} is given a pointer into {1}; pass the one that was allocated", event.function,
                         name);
  return {};
}

void checkOperands(CheckContext& context, const HostTrace& trace, const HostEvent& event) {
  const Unit& unit = context.unit();
  const bool wantsMemory =
      event.kind == EventKind::Launch || (event.isTransfer() && event.bytes.value() != 0);
  if (!wantsMemory && event.kind != EventKind::Release) return;
  for (const BufferId id : operandsOf(event, unit)) {
    const Buffer& buffer = unit.host.buffers[id];
    // The compiler drops a statement that it cannot read, and that may be the assignment.
    if (buffer.kind == BufferKind::Unassigned && !trace.isUncertain && isInFirstTurns(event))
      context
          .reportFault(event.range,
                       llvm::formatv("{0} is given {1}, which nothing has assigned; allocate it first",
                                     actorOf(event, unit), bufferName(id, unit)),
                       event.facts.empty() ? "" : "the conditions on the way here must be able to hold")
          .note(buffer.allocatedAt, "it is declared here");
    if (buffer.kind == BufferKind::CudaArray && wantsMemory)
      context
          .reportFault(
              event.range,
              llvm::formatv("{0} takes {1} for memory, but it is the handle of a CUDA array; use {2}",
                            actorOf(event, unit), bufferName(id, unit),
                            event.kind == EventKind::Launch ? "a texture or a surface"
                            : event.source.buffer == id     ? "cudaMemcpy2DFromArray"
                                                            : "cudaMemcpy2DToArray"),
              assumptionOf(trace))
          .allocatedAt(id);
  }
}

void run(CheckContext& context) {
  const Unit& unit = context.unit();
  for (const HostTrace& trace : unit.host.traces) {
    for (const HostEvent& event : trace.events) {
      checkOperands(context, trace, event);
      const std::string message =
          event.kind == EventKind::Release ? wrongReleaseOf(event, unit) : slipOf(event);
      if (message.empty()) continue;
      const bool isFill = event.slip == ArgumentSlip::RealFill || event.slip == ArgumentSlip::WideFill;
      FindingBuilder finding = context.reportFault(event.range, message,
                                                   isFill ? "it takes that value to be meant for each element"
                                                          : assumptionOf(trace));
      if (!event.callers.empty()) finding.note(event.callers.front(), "called from here");
      if (event.kind == EventKind::Release) finding.allocatedAt(event.target.buffer);
    }
  }
}

const RegisteredCheck kCheck({
    .name = "invalid-argument",
    .group = CheckGroup::Correctness,
    .since = "0.2.0",
    .summary = "A runtime call or a launch is given what it cannot take",
    .explanation = R"(
Fires on:

- A local pointer that nothing has assigned, in a copy, a release, or a kernel that accesses it.
- `&symbol`, a cast of it or a pointer variable where `cudaMemcpyToSymbol` or `cudaMemcpyFromSymbol` wants the symbol.
- A `cudaArray_t` where a copy or a kernel wants memory.
- A floating-point fill value other than zero, or an integer that is no repeated byte: `cudaMemset` sets bytes.
- A row that is wider than its pitch.
- `cudaFree` of host memory, `cudaFreeHost` of device memory, and either of the middle of an allocation.

Quiet on a pointer that any path assigns.
)",
    .badExample = R"(
__constant__ float gain;

void calibrate(float value) { cudaMemcpyToSymbol(&gain, &value, sizeof value); }
)",
    .goodExample = R"(
__constant__ float gain;

void calibrate(float value) { cudaMemcpyToSymbol(gain, &value, sizeof value); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
