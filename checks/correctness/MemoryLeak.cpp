#include "checks/support/HostEvents.h"

namespace cudalint {
namespace {

/// The allocations of memory that nothing is seen to release.
std::map<BufferId, const HostEvent*> unreleasedIn(const HostTrace& trace, const Unit& unit) {
  std::map<BufferId, const HostEvent*> held;
  for (const HostEvent& event : trace.events) {
    const BufferKind kind = kindOf(event.target, unit);
    if (event.kind == EventKind::Allocate && kind != BufferKind::Stream && kind != BufferKind::Event)
      held[*event.target.buffer] = &event;
    else if (event.kind == EventKind::Release && event.target.buffer)
      held.erase(*event.target.buffer);
    else if (event.kind == EventKind::LostCode ||
             (event.kind == EventKind::Release && event.function == "cudaDeviceReset" &&
              !event.loops.empty()))
      held.clear();
  }
  return held;
}

/// The loops that release a pointer of unknown origin, as one does that frees a buffer some turns later.
std::set<unsigned> loopsThatReleaseAny(const HostTrace& trace, const Unit& unit) {
  std::set<unsigned> loops;
  for (const HostEvent& event : trace.events)
    if (event.kind == EventKind::Release && event.target.buffer &&
        kindOf(event.target, unit) == BufferKind::Unknown)
      for (const LoopTurn& turn : event.loops)
        loops.insert(turn.loop);
  return loops;
}

/// The loop that both are in, in different turns; null if there is none.
const LoopTurn* loopBetween(const HostEvent& first, const HostEvent& later) {
  for (const auto [own, other] : llvm::zip(first.loops, later.loops))
    if (own.loop == other.loop && own.turn != other.turn) return &own;
  return nullptr;
}

FindingBuilder report(CheckContext& context, const HostEvent& lost, const std::string& when) {
  const BufferId buffer = *lost.target.buffer;
  // A helper's own line would be the same for all the buffers that it allocates.
  const Position& allocatedAt = context.unit().host.buffers[buffer].allocatedAt;
  FindingBuilder finding = context.report(
      llvm::is_contained(lost.callers, allocatedAt) ? Range::at(allocatedAt) : lost.range,
      llvm::formatv("{0} is lost {1}; free it after its last use", bufferName(buffer, context.unit()), when));
  if (!lost.callers.empty()) finding.note(lost.callers.front(), "called from here");
  return finding;
}

void checkTrace(CheckContext& context, const HostTrace& trace) {
  const Unit& unit = context.unit();
  const std::map<BufferId, const HostEvent*> unreleased = unreleasedIn(trace, unit);
  const std::set<unsigned> releasingLoops = loopsThatReleaseAny(trace, unit);
  std::set<std::pair<Position, std::vector<Position>>> told;
  const auto isNew = [&](const HostEvent& lost) {
    return told.emplace(lost.range.begin, lost.callers).second;
  };
  for (const HostEvent& event : trace.events) {
    const auto lost = event.looseForerunner ? unreleased.find(*event.looseForerunner) : unreleased.end();
    const LoopTurn* loop = lost == unreleased.end() ? nullptr : loopBetween(*lost->second, event);
    if (loop && !releasingLoops.contains(loop->loop) && isNew(event))
      report(context, *lost->second, "in each turn of the loop").note(loop->position, "the loop starts here");
  }
  const bool resetsDevice =
      llvm::any_of(trace.events, [](const HostEvent& event) { return event.function == "cudaDeviceReset"; });
  if (trace.returningFunction.empty() || resetsDevice) return;
  for (const auto& [buffer, lost] : unreleased)
    if (!unit.host.buffers[buffer].isKept && isNew(*lost))
      report(context, *lost, "each time '" + trace.returningFunction + "' runs");
}

void run(CheckContext& context) {
  // The compiler drops a statement that it cannot read, and that may be the release.
  for (const HostTrace& trace : context.unit().host.traces)
    if (!trace.isUncertain) checkTrace(context, trace);
}

const RegisteredCheck kCheck({
    .name = "memory-leak",
    .group = CheckGroup::Correctness,
    .since = "0.2.0",
    .summary = "An allocation is lost each time a loop or a function runs",
    .explanation = R"(
Warns of device, managed or pinned memory that nothing frees, if a loop allocates it anew in each turn, or if a function
that the file does not call allocates it and neither returns nor stores it.

Quiet on what is still held when `main` ends, on paths that return early, and on a pointer that is put in a struct, an
array or a global variable, or handed to code that is out of sight.
)",
    .badExample = R"(
void upload(const float* frames, int count) {
  for (int i = 0; i < count; ++i) {
    float* frame;
    cudaMalloc(&frame, 1024 * sizeof(float));
    cudaMemcpy(frame, frames + 1024 * i, 1024 * sizeof(float), cudaMemcpyHostToDevice);
  }
}
)",
    .goodExample = R"(
void upload(const float* frames, int count) {
  for (int i = 0; i < count; ++i) {
    float* frame;
    cudaMalloc(&frame, 1024 * sizeof(float));
    cudaMemcpy(frame, frames + 1024 * i, 1024 * sizeof(float), cudaMemcpyHostToDevice);
    cudaFree(frame);
  }
}
)",
    .run = run,
});

} // namespace
} // namespace cudalint
