#include "checks/support/Wording.h"

namespace cudalint {
namespace {

struct Telling {
  std::string message;
  std::string witness;
  std::string note;
};

Telling tell(const MissedSync& missed, const Run& run) {
  const std::string present = threadName(missed.present, run);
  const std::string absent = "thread " + missed.absent.thread.str();
  switch (missed.kind) {
  case MissedSync::Kind::NotInMask:
    return {"a lane calls this without being in its mask; name every lane that gets here",
            llvm::formatv("{0} calls it with mask {1:x8}", present, missed.mask)};
  case MissedSync::Kind::BadWidth:
    return {"the shuffle's width is no power of two up to 32, so its result is undefined",
            llvm::formatv("{0} calls it with width {1}", present, static_cast<int32_t>(missed.mask))};
  case MissedSync::Kind::ReadsAbsentLane: {
    const Dim3& place = missed.absent.thread;
    const bool exists = place.x + run.block.x * (place.y + run.block.y * place.z) < run.block.count();
    return {"a value shuffled from an absent lane is used; let every lane take part, with a neutral value",
            llvm::formatv("{0} reads from {1}", present,
                          exists ? absent + ", which takes no part" : "a lane that the block does not have"),
            "the undefined value is used here"};
  }
  default: {
    const bool waits = missed.kind == MissedSync::Kind::WaitsElsewhere;
    return {"the mask names lanes that do not get here; build it with __ballot_sync before the branch",
            llvm::formatv("{0} waits with mask {1:x8} for {2}, which {3}", present, missed.mask, absent,
                          waits ? "waits elsewhere" : "goes another way"),
            waits ? "the other thread waits here" : "the other thread goes on to write here"};
  }
  }
}

void run(CheckContext& context) {
  for (const Kernel& kernel : context.unit().kernels) {
    // The steps of an unrolled reduction share one cause.
    std::set<std::pair<bool, Position>> told;
    for (const Run& each : kernel.runs) {
      // So do all the shuffles that one lane is missing from.
      std::optional<std::pair<const MissedSync*, FindingBuilder>> first;
      for (const MissedSync& missed : each.faults.warpSyncs) {
        if (!told.emplace(missed.premises.empty(), kernel.siteOf(missed.other).position).second) continue;
        const Operation& function = kernel.operations[missed.operation];
        const Telling telling = tell(missed, each);
        const Range range = context.expressionOf(function, kernel).range;
        if (first && first->first->kind == missed.kind && first->first->absent == missed.absent &&
            first->first->premises.empty() == missed.premises.empty()) {
          first->second.note(range.begin, "the lane is missing here too");
          continue;
        }
        first.emplace(&missed, context.reportFault(range, telling.message, missed.premises, &kernel));
        first->second.detail(telling.witness)
            .note(kernel.siteOf(missed.other).position, telling.note)
            .calledFrom(function.site)
            .launchedAs(each);
      }
    }
  }
}

const RegisteredCheck kCheck({
    .name = "warp-mask",
    .group = CheckGroup::Correctness,
    .summary = "A warp function whose mask does not match the lanes that get to it",
    .explanation = R"(
Each lane named in the mask of a `*_sync` function must call it, unless it has left the kernel. Fires when a named
lane goes round the call, when a lane calls it without being named, and when a value shuffled from a lane that is
absent is then used. The last is the usual fault of a warp reduction behind `if (i >= n) return;`. A mask of 0 names
no lane, and a shuffle's width must be a power of two up to 32.

Quiet when the value from an absent lane is thrown away.

Let every lane take part with a neutral value, or build the mask with `__ballot_sync` before the branch.
)",
    .badExample = R"(
__global__ void sum(const float* v, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = v[i];
  for (int d = 16; d > 0; d /= 2) x += __shfl_down_sync(0xffffffff, x, d);
  if (threadIdx.x % 32 == 0) atomicAdd(total, x);
}

void launch(const float* v, float* total) { sum<<<4, 256>>>(v, total, 1000); }
)",
    .goodExample = R"(
__global__ void sum(const float* v, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = i < n ? v[i] : 0.0f;
  for (int d = 16; d > 0; d /= 2) x += __shfl_down_sync(0xffffffff, x, d);
  if (threadIdx.x % 32 == 0) atomicAdd(total, x);
}

void launch(const float* v, float* total) { sum<<<4, 256>>>(v, total, 1000); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
