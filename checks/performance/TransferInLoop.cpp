#include "checks/support/HostEvents.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

constexpr int64_t kLeastTurns = 4;
constexpr int64_t kLeastPieces = 32;
constexpr uint64_t kLeastBytes = 4096;
constexpr uint64_t kLargestTinyPiece = 16384;

/// What happens to a copy's two buffers before the same copy comes round again.
struct Interval {
  bool launches = false;
  bool hostTouches = false;
  bool deviceChanges = false;
  const HostEvent* copyBack = nullptr;
};

Interval summarize(llvm::ArrayRef<HostEvent> between, BufferId host, BufferId device, const Unit& unit) {
  Interval interval;
  for (const HostEvent& event : between) {
    if (event.kind == EventKind::Launch) {
      interval.launches = true;
      const Launch& launch = unit.host.launches[event.launch];
      interval.deviceChanges |= unit.kernels[launch.kernel].accesses.empty() ||
                                unit.kernels[launch.kernel].ledger.has(GapKind::Opaque) ||
                                llvm::any_of(buffersUsedBy(launch, unit), [&](const BufferUse& use) {
                                  return use.buffer == device && use.isWritten;
                                });
    } else if (event.kind == EventKind::UnknownCall) {
      interval.hostTouches |= unit.host.buffers[host].kind == BufferKind::Unknown;
    } else if (event.target.buffer == host && event.source.buffer == device) {
      interval.copyBack = &event;
    } else {
      interval.hostTouches |=
          event.target.buffer == host || (event.source.buffer == host && event.target.buffer != device);
      interval.deviceChanges |= event.target.buffer == device;
    }
  }
  return interval;
}

bool movesOnByItsLength(const BufferPointer& first, const BufferPointer& second, uint64_t bytes) {
  const std::optional<uint64_t> step = (second.offset - first.offset).value();
  return step == bytes;
}

/// Its place in the loop's own function. A wrapper's line would be the same for all the buffers that it
/// copies.
Range placeInLoop(const HostEvent& copy) {
  const auto calls = llvm::ArrayRef(copy.callers).drop_back(copy.loops.back().depth);
  return calls.empty() ? copy.range : Range::at(calls.back());
}

void checkRepeat(CheckContext& context, const HostEvent& first, const HostEvent& second,
                 llvm::ArrayRef<HostEvent> between) {
  const Unit& unit = context.unit();
  const bool isUpload = first.direction == CopyDirection::HostToDevice;
  const BufferId host = *(isUpload ? first.source : first.target).buffer;
  const Interval interval = summarize(between, host, *(isUpload ? first.target : first.source).buffer, unit);
  const LoopTurn& loop = first.loops.back();
  const std::optional<int64_t> turns = loop.tripCount.signedValue();
  const std::optional<uint64_t> bytes = first.bytes.value();
  const auto report = [&](const std::string& message) {
    FindingBuilder finding = context.report(placeInLoop(first), message);
    finding.detail(llvm::formatv("{0} in each of {1} turns",
                                 bytes ? byteSize(*bytes) : "'" + first.bytesText + "' bytes",
                                 turns ? std::to_string(*turns) : "its"));
    if (placeInLoop(first) != first.range) finding.note(first.range.begin, "that call copies it here");
    return finding.note(loop.position, "the loop starts here");
  };

  if (!first.source.offset.sameAs(second.source.offset) ||
      !first.target.offset.sameAs(second.target.offset)) {
    if (bytes && *bytes <= kLargestTinyPiece && !interval.launches && !interval.hostTouches &&
        turns.value_or(kLeastPieces) >= kLeastPieces &&
        movesOnByItsLength(first.source, second.source, *bytes) &&
        movesOnByItsLength(first.target, second.target, *bytes))
      report(bufferName(host, unit) + " is moved in tiny pieces; copy it in one call");
    return;
  }
  if (!interval.launches || interval.hostTouches || turns.value_or(kLeastTurns) < kLeastTurns ||
      bytes.value_or(kLeastBytes) < kLeastBytes)
    return;
  if (isUpload && interval.copyBack)
    report(bufferName(host, unit) +
           " goes to the GPU and back in every turn, untouched by the host; keep it on the GPU")
        .note(placeInLoop(*interval.copyBack).begin, "it is copied back here");
  else if (isUpload && !interval.deviceChanges)
    report(bufferName(host, unit) +
           " is uploaded again in every turn, unchanged; copy it once before the loop");
  else if (!isUpload &&
           llvm::none_of(between, [&](const HostEvent& event) { return event.source.buffer == host; }))
    report(bufferName(host, unit) +
           " is downloaded in every turn, but never read there; copy it once after the loop");
}

/// `if (step % 4 == 3) refill(host)` and `host + step / 4 * n` look the same in the first two turns.
bool variesInLaterTurns(const HostEvent& first, const HostEvent& second, llvm::ArrayRef<HostEvent> later) {
  const BufferPointer HostEvent::* host =
      first.direction == CopyDirection::HostToDevice ? &HostEvent::source : &HostEvent::target;
  if (!(first.*host).offset.sameAs((second.*host).offset)) return false;
  for (const HostEvent& event : later) {
    if (event.kind == EventKind::UnknownCall) continue;
    if (!llvm::is_contained(llvm::map_range(event.loops, std::mem_fn(&LoopTurn::loop)),
                            first.loops.back().loop))
      break;
    if (event.kind == EventKind::Copy
            ? event.range == first.range && (event.*host).buffer == (first.*host).buffer &&
                  !(event.*host).offset.sameAs((first.*host).offset)
            : event.target.buffer == (first.*host).buffer)
      return true;
  }
  return false;
}

void run(CheckContext& context) {
  for (const HostTrace& trace : context.unit().host.traces) {
    const llvm::ArrayRef<HostEvent> events = trace.events;
    std::map<std::tuple<unsigned, Position, std::vector<Position>>, size_t> firstTurns;
    for (const auto [index, event] : llvm::enumerate(events)) {
      const bool crossesBus =
          event.direction == CopyDirection::HostToDevice || event.direction == CopyDirection::DeviceToHost;
      if (!crossesBus || event.loops.empty() || !event.bytes || event.rows || !event.source.buffer ||
          !event.target.buffer)
        continue;
      const LoopTurn& loop = event.loops.back();
      const std::tuple key{loop.loop, event.range.begin, event.callers};
      if (loop.turn == 0) firstTurns.try_emplace(key, index);
      const auto found = firstTurns.find(key);
      if (loop.turn != 1 || found == firstTurns.end()) continue;
      const HostEvent& first = events[found->second];
      if (first.source.buffer == event.source.buffer && first.target.buffer == event.target.buffer &&
          first.bytes.sameAs(event.bytes) && !variesInLaterTurns(first, event, events.drop_front(index)))
        checkRepeat(context, first, event, events.slice(found->second + 1, index - found->second - 1));
    }
  }
}

const RegisteredCheck kCheck({
    .name = "transfer-in-loop",
    .group = CheckGroup::Performance,
    .summary = "Copies in a loop that move nothing new",
    .explanation = R"(
The bus is far slower than the GPU's own memory. Fires on a copy in a host loop that moves unchanged data again, on a
round trip whose data the host never touches, and on one buffer that is moved in tiny pieces.

Quiet when the host writes or reads the data in each turn, when the copy restores what a kernel overwrote, and on
loops that do nothing but time a copy.

Copy once before the loop and once after it.
)",
    .badExample = R"(
__global__ void scale(float* v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) v[i] *= 2.0f;
}

void simulate(float* host, float* device, int n) {
  for (int step = 0; step < 100; ++step) {
    cudaMemcpy(device, host, n * sizeof(float), cudaMemcpyHostToDevice);
    scale<<<1024, 256>>>(device, n);
    cudaMemcpy(host, device, n * sizeof(float), cudaMemcpyDeviceToHost);
  }
}
)",
    .goodExample = R"(
__global__ void scale(float* v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) v[i] *= 2.0f;
}

void simulate(float* host, float* device, int n) {
  cudaMemcpy(device, host, n * sizeof(float), cudaMemcpyHostToDevice);
  for (int step = 0; step < 100; ++step) scale<<<1024, 256>>>(device, n);
  cudaMemcpy(host, device, n * sizeof(float), cudaMemcpyDeviceToHost);
}
)",
    .run = run,
});

} // namespace
} // namespace cudalint
