#include "checks/fixes/Fixes.h"
#include "checks/support/HostEvents.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

constexpr uint64_t kLeastBytes = 1 << 20;
constexpr const char* kCaution =
    "a prefetch fails on a device without cudaDevAttrConcurrentManagedAccess, so test that first";

struct Residence {
  bool isOnHost = true;
  const HostEvent* since = nullptr;
};

bool isLargeAndManaged(BufferId id, const Unit& unit) {
  const Buffer& buffer = unit.host.buffers[id];
  return buffer.kind == BufferKind::Managed && buffer.bytes.value().value_or(kLeastBytes) >= kLeastBytes;
}

/// Whether a host access goes through much of a buffer: by a library call, or in a long loop inside
/// `outerLoops`.
bool isBulk(const HostEvent& event, size_t outerLoops) {
  constexpr int64_t kLeastTurns = 1024;
  int64_t turns = 1;
  for (const LoopTurn& loop : llvm::drop_begin(event.loops, std::min(outerLoops, event.loops.size())))
    turns =
        std::min(kLeastTurns, turns * std::clamp<int64_t>(loop.tripCount.signedValue().value_or(kLeastTurns),
                                                          1, kLeastTurns));
  return !event.function.empty() || turns >= kLeastTurns;
}

void checkLaunch(CheckContext& context, const HostEvent& event, std::map<BufferId, Residence>& residences) {
  const Unit& unit = context.unit();
  const Launch& launch = unit.host.launches[event.launch];
  std::vector<std::pair<BufferId, const HostEvent*>> faulting;
  std::string names;
  for (const BufferUse& use : buffersUsedBy(launch, unit)) {
    if (!isLargeAndManaged(use.buffer, unit)) continue;
    if (const auto found = residences.find(use.buffer); found != residences.end() && found->second.isOnHost) {
      faulting.emplace_back(use.buffer, found->second.since);
      names += (names.empty() ? "" : ", ") + bufferName(use.buffer, unit);
      residences.erase(found);
    }
    if (use.isWritten) residences[use.buffer] = {false, &event};
  }
  if (faulting.empty()) return;
  FindingBuilder finding = context.report(
      event.range,
      names + " will move to the GPU one page fault at a time; call cudaMemPrefetchAsync before the launch",
      &unit.kernels[launch.kernel]);
  finding.help(kCaution).fix(fixes::prefetchToDevice(context, event, faulting));
  for (const auto& [buffer, write] : faulting) {
    if (const std::optional<uint64_t> bytes = unit.host.buffers[buffer].bytes.value())
      finding.detail(bufferName(buffer, unit) + " has " + byteSize(*bytes));
    finding.note(write->range.begin, "the host writes " + bufferName(buffer, unit) + " here");
  }
}

void run(CheckContext& context) {
  const Unit& unit = context.unit();
  for (const HostTrace& trace : unit.host.traces) {
    std::map<BufferId, Residence> residences;
    for (const HostEvent& event : trace.events) {
      if (event.kind == EventKind::Launch) checkLaunch(context, event, residences);
      if (event.kind == EventKind::Prefetch && kindOf(event.target, unit) == BufferKind::Unknown)
        residences.clear();
      if (!event.target.buffer || !isLargeAndManaged(*event.target.buffer, unit)) continue;
      const BufferId buffer = *event.target.buffer;
      const auto found = residences.find(buffer);
      if (event.kind == EventKind::HostWrite) {
        if (isBulk(event, 0)) residences[buffer] = {true, &event};
      } else if (event.kind == EventKind::Escape && found != residences.end() && found->second.isOnHost) {
        continue;
      } else if (event.kind != EventKind::HostRead) {
        residences.erase(buffer);
      } else if (found != residences.end() && !found->second.isOnHost &&
                 isBulk(event, found->second.since->loops.size())) {
        context
            .report(event.range,
                    bufferName(buffer, unit) +
                        " will move back one page fault at a time; prefetch it to the host before the loop")
            .note(found->second.since->range.begin, "a kernel writes it here")
            .help(kCaution)
            .fix(fixes::prefetchToHost(context, *found->second.since, event));
        residences.erase(found);
      }
    }
  }
}

const RegisteredCheck kCheck({
    .name = "missing-prefetch",
    .group = CheckGroup::Performance,
    .summary = "Managed memory moves page by page, on faults",
    .explanation = R"(
Managed memory that the host has written moves to the GPU one page fault at a time, unless it is prefetched. Fires
on a launch that uses such a buffer, and on a host loop that reads a large result back the same way. A size that
the source leaves open counts as large.

Quiet on small buffers, and after `cudaMemPrefetchAsync` or `cudaMemAdvise`. The gain has not been measured.

A safe fix inserts the prefetch, in the signature of the toolkit in use, under a test that the current device can
prefetch. It leaves the result of `cudaGetLastError` as it was.
)",
    .badExample = R"(
__global__ void scale(float* v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) v[i] *= 2.0f;
}

void launch(int n) {
  float* v;
  cudaMallocManaged(&v, n * sizeof(float));
  for (int i = 0; i < n; ++i) v[i] = 1.0f;
  scale<<<1024, 256>>>(v, n);
  cudaFree(v);
}
)",
    .goodExample = R"(
__global__ void scale(float* v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) v[i] *= 2.0f;
}

void launch(int n) {
  float* v;
  cudaMallocManaged(&v, n * sizeof(float));
  for (int i = 0; i < n; ++i) v[i] = 1.0f;
  cudaMemPrefetchAsync(v, n * sizeof(float), {cudaMemLocationTypeDevice, 0}, 0);
  scale<<<1024, 256>>>(v, n);
  cudaFree(v);
}
)",
    .run = run,
});

} // namespace
} // namespace cudalint
