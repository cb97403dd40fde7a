#include "checks/support/HostEvents.h"

namespace cudalint {

std::string bufferName(BufferId buffer, const Unit& unit) {
  const std::string& name = unit.host.buffers[buffer].name;
  return name.empty() ? "the buffer" : "'" + name + "'";
}

std::string actorOf(const HostEvent& event, const Unit& unit) {
  if (event.kind == EventKind::Launch)
    return "the kernel '" + unit.kernels[unit.host.launches[event.launch].kernel].name + "'";
  return event.kind == EventKind::HostRead || event.kind == EventKind::HostWrite ? "the host"
                                                                                 : event.function;
}

llvm::SmallVector<BufferId> operandsOf(const HostEvent& event, const Unit& unit) {
  llvm::SmallVector<BufferId> operands(event.textures.begin(), event.textures.end());
  for (const std::optional<BufferId>& each : {event.target.buffer, event.source.buffer, event.stream.handle})
    if (each) operands.push_back(*each);
  if (event.kind == EventKind::Launch)
    for (const Touch& touch : seenUsesOf(event.launch, unit).touches)
      if (!llvm::is_contained(operands, *touch.argument.buffer)) operands.push_back(*touch.argument.buffer);
  return operands;
}

bool isInFirstTurns(const HostEvent& event, size_t outerLoops) {
  return llvm::all_of(llvm::drop_begin(event.loops, std::min(outerLoops, event.loops.size())),
                      [](const LoopTurn& loop) { return loop.turn == 0; });
}

FindingBuilder reportHazard(CheckContext& context, const StreamHazard& hazard, const HostEvent& place,
                            std::string message) {
  const HostTrace& trace = context.unit().host.traces[hazard.trace];
  const std::string assumption =
      hazard.skippedWait     ? "it takes the condition of the only wait between to be false"
      : hazard.restsOnChoice ? "it assumes values for a kernel's arguments that come from out of sight"
                             : assumptionOf(trace);
  FindingBuilder finding = context.reportFault(place.range, std::move(message), assumption);
  if (hazard.skippedWait)
    finding.note(trace.events[*hazard.skippedWait].range.begin, "this wait does not always run");
  if (!place.callers.empty()) finding.note(place.callers.front(), "called from here");
  return finding;
}

std::string assumptionOf(const HostTrace& trace) {
  return trace.isUncertain ? "some of the host code could not be followed" : "";
}

} // namespace cudalint
