#include "checks/fixes/Fixes.h"
#include "checks/support/HostEvents.h"

namespace cudalint {
namespace {

bool overwrites(const Access& access) {
  return access.op == AccessOp::Store ? !access.isUpdate : access.isExchange;
}

bool usesOldValue(const Touch& touch) {
  const Access& access = *touch.access;
  if (access.op == AccessOp::Atomic || access.isUpdate) return true;
  // A struct is copied whole, whichever members are in use.
  return access.isResultUsed && !access.copiesStruct && touch.cost->control == DataControl::None;
}

void checkLaunch(CheckContext& context, const HostEvent& event, const HostEvent& allocation) {
  if (!isInFirstTurns(event, allocation.loops.size())) return;
  const Unit& unit = context.unit();
  const BufferId buffer = *allocation.target.buffer;
  const Launch& launch = unit.host.launches[event.launch];
  const Kernel& kernel = unit.kernels[launch.kernel];
  const SeenUses seen = seenUsesOf(event.launch, unit);
  const auto touches = llvm::make_filter_range(
      seen.touches, [&](const Touch& touch) { return touch.argument.buffer == buffer; });
  const bool isWritten = llvm::any_of(buffersUsedBy(launch, unit), [&](const BufferUse& use) {
    return use.buffer == buffer && use.isWritten;
  });
  const auto read = llvm::find_if(touches, usesOldValue);
  if (read == touches.end() || kernel.ledger.has(GapKind::Opaque) || (isWritten && seen.hasUnplacedWrite) ||
      llvm::any_of(touches, [](const Touch& touch) { return overwrites(*touch.access); }))
    return;

  const bool updates = read->access->op == AccessOp::Atomic || read->access->isUpdate;
  const std::string assumption = read->cost->control != DataControl::None
                                     ? "the data must lead a thread there"
                                 : seen.restsOnChoice ? "it assumes " + seen.run->values
                                                      : "";
  const std::string name = unit.host.buffers[buffer].name.empty()
                               ? "'" + seen.run->arrays[read->cost->array].name + "'"
                               : bufferName(buffer, unit);
  FindingBuilder finding = context.reportFault(
      context.expressionOf(*read->access, kernel).range,
      llvm::formatv("the kernel {0} {1}, which nothing has written; {2}", updates ? "updates" : "reads", name,
                    updates ? "clear it with cudaMemset first" : "fill it first"),
      assumption, &kernel);
  finding.note(event.range.begin, "launched here").allocatedAt(buffer);
  if (updates) finding.fix(fixes::clearAllocation(context, allocation));
}

void checkTrace(CheckContext& context, const HostTrace& trace) {
  const Unit& unit = context.unit();
  std::map<BufferId, const HostEvent*> fresh;
  const auto forgetKept = [&] {
    std::erase_if(fresh, [&](const auto& entry) { return unit.host.buffers[entry.first].isKept; });
  };
  for (const HostEvent& event : trace.events) {
    if (event.kind == EventKind::LostCode) {
      fresh.clear();
    } else if (event.kind == EventKind::Launch) {
      for (const ArgumentField& field : unit.host.launches[event.launch].arguments)
        if (auto entry =
                field.pointer.buffer ? fresh.extract(*field.pointer.buffer) : decltype(fresh)::node_type())
          checkLaunch(context, event, *entry.mapped());
      forgetKept();
    } else if (event.kind == EventKind::Allocate) {
      if (kindOf(event.target, unit) == BufferKind::Device) fresh[*event.target.buffer] = &event;
    } else {
      if (event.kind == EventKind::UnknownCall ||
          (event.isTransfer() && kindOf(event.target, unit) == BufferKind::Unknown))
        forgetKept();
      if (event.target.buffer) fresh.erase(*event.target.buffer);
    }
  }
}

void run(CheckContext& context) {
  // The compiler drops a statement that it cannot read, and that may be the upload.
  for (const HostTrace& trace : context.unit().host.traces)
    if (!trace.isUncertain) checkTrace(context, trace);
}

const RegisteredCheck kCheck({
    .name = "uninitialized-global",
    .group = CheckGroup::Correctness,
    .since = "0.2.0",
    .summary = "A kernel reads an allocation that nothing has written",
    .explanation = R"(
`cudaMalloc` does not clear memory. Fires when the first kernel that gets a fresh allocation reads it, or adds to it,
and no copy or fill came before.

Quiet if that kernel also stores to it plainly, if any part of it was written, and if it was handed to code that is out
of sight.

Where the kernel adds to it, an unsafe fix inserts `cudaMemset`.
)",
    .badExample = R"(
__global__ void add(const int* v, int* sum) { atomicAdd(sum, v[threadIdx.x]); }

int* total(const int* v) {
  int* sum;
  cudaMalloc(&sum, sizeof(int));
  add<<<1, 256>>>(v, sum);
  return sum;
}
)",
    .goodExample = R"(
__global__ void add(const int* v, int* sum) { atomicAdd(sum, v[threadIdx.x]); }

int* total(const int* v) {
  int* sum;
  cudaMalloc(&sum, sizeof(int));
  cudaMemset(sum, 0, sizeof(int));
  add<<<1, 256>>>(v, sum);
  return sum;
}
)",
    .run = run,
});

} // namespace
} // namespace cudalint
