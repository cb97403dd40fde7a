// Streams, events and waits.
#include "frontend/host/models/ApiTable.h"

namespace cudalint {
namespace {

ApiResult createStream(const ModelContext& context, const ApiCall& call) {
  // Flags that are not known count as the default ones, which order more.
  const bool isNonBlocking =
      call.arguments.size() > 1 && (call.arguments[1].term.value().value_or(0) & 1) != 0;
  context.events.addStream(handOut(context, call, BufferKind::Stream),
                           isNonBlocking ? StreamKind::NonBlocking : StreamKind::Blocking);
  return succeed(context, call);
}

ApiResult createEvent(const ModelContext& context, const ApiCall& call) {
  handOut(context, call, BufferKind::Event);
  return succeed(context, call);
}

constexpr size_t kAbsent = SIZE_MAX;

/// The numbers say which arguments are the stream and the event.
template <EventKind Kind, size_t StreamIndex, size_t EventIndex>
ApiResult order(const ModelContext& context, const ApiCall& call) {
  HostEvent& event = context.events.record(Kind, call.site);
  event.function = call.name;
  if (EventIndex != kAbsent) event.target = context.machine.store.publish(call.arguments[EventIndex]);
  if (StreamIndex < call.arguments.size())
    event.stream = context.events.streamOf(call.arguments[StreamIndex], call.operands[StreamIndex]);
  else if (StreamIndex == kAbsent)
    event.stream.kind = StreamKind::Unknown;
  return succeed(context, call);
}

// What is captured runs later, when its graph is launched.
ApiResult capture(const ModelContext& context, const ApiCall&) {
  context.events.recordUnseen(EventKind::LostCode);
  return std::nullopt;
}

} // namespace

const ApiTable& cudaStreamFunctions() {
  using enum EventKind;
  static const ApiTable kTable{
      {"cudaStreamCreate*", 1, createStream},
      {"cudaEventCreate*", 1, createEvent},
      {"cudaEventRecord*", 1, order<RecordEvent, 1, 0>},
      {"cudaStreamWaitEvent", 2, order<AwaitEvent, 0, 1>},
      {"cudaStream{Synchronize,Query}", 1, order<Synchronize, 0, kAbsent>},
      {"cudaEvent{Synchronize,Query}", 1, order<Synchronize, kAbsent, 0>},
      {"cuda*Synchronize*", 0, order<Synchronize, kAbsent, kAbsent>},
      {"cudaStream{Begin,End}Capture*", 0, capture},
      {"cudaEvent*", 0, succeed},
  };
  return kTable;
}

} // namespace cudalint
