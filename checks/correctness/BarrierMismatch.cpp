#include "checks/support/Wording.h"

namespace cudalint {
namespace {

struct Telling {
  std::string message;
  std::string witness;
  std::string help;
  /// For the other place.
  std::string note;
};

std::string threadsOf(uint64_t count) {
  return count == 0 ? "the whole block" : std::to_string(count) + " threads";
}

Telling tell(const BarrierMismatch& mismatch, const Run& run) {
  using enum BarrierMismatch::Kind;
  const std::string thread = threadName(mismatch.thread, run);
  const std::string barrier = mismatch.id ? "barrier " + std::to_string(*mismatch.id)
                              : mismatch.phase
                                  ? "phase " + std::to_string(*mismatch.phase) + " of the mbarrier"
                                  : "the cluster's barrier";
  switch (mismatch.kind) {
  case Deadlock:
    return {"deadlock: " + barrier + " never ends",
            llvm::formatv("{0} waits with {1} of {2} arrivals, and all other threads wait too or have left",
                          thread, mismatch.actual, mismatch.expected),
            mismatch.phase ? "make the count match the arrivals in each phase, and wait for the parity of "
                             "the phase that is under way"
                           : "make the count match the threads that arrive, and use one id for them all",
            "other threads wait here"};
  case TooManyArrivals:
    return {barrier + " gets more arrivals than its count",
            llvm::formatv("the warp of {0} makes it {1} of {2}", thread, mismatch.actual, mismatch.expected),
            "make the count match the arrivals, and wait for each phase to end before arriving in the next"};
  case WrongBytes:
    return {llvm::formatv("{0} expects {1} bytes, but its copies bring {2}", barrier, mismatch.expected,
                          mismatch.actual),
            mismatch.actual < mismatch.expected ? thread + " waits for ever"
                                                : "the phase may end before the copies have, or never",
            "expect the sum of the copies' sizes, in bytes", "the phase is waited for here"};
  case DifferentCounts:
    return {"threads disagree on the count of " + barrier,
            llvm::formatv("{0} names {1}, and an earlier arrival {2}", thread, threadsOf(mismatch.actual),
                          threadsOf(mismatch.expected)),
            "give all that meet at one barrier the same count", "the earlier arrival is here"};
  case PartialWarp:
    return {llvm::formatv("the count of {0} is no multiple of 32", barrier),
            thread + " names " + threadsOf(mismatch.actual),
            "a barrier counts whole warps; round the count up"};
  case NoWaiter:
    return {"every thread only arrives at " + barrier + ", so it orders nothing",
            llvm::formatv("{0} completes its {1} arrivals, and none waits", thread, mismatch.expected),
            "let the consumers use bar.sync"};
  case MetEarly:
    return {
        barrier + " can be met early, by the wrong threads",
        llvm::formatv("it counts {0} threads, and nothing keeps {1} out of a round that others have filled",
                      mismatch.expected, thread),
        "count all threads that use it, or give each group an id of its own", "the others arrive here"};
  case Uninitialized: break;
  }
  return {"the mbarrier is used before it is initialised", thread + " uses it",
          "initialise it in one thread, and then synchronise the block"};
}

void run(CheckContext& context) {
  for (const Kernel& kernel : context.unit().kernels) {
    // Once a count is wrong, all that follows is its doing.
    std::optional<std::pair<const BarrierMismatch*, const Run*>> first;
    for (const Run& each : kernel.runs)
      for (const BarrierMismatch& mismatch : each.faults.mismatches)
        if (!first || (mismatch.premises.empty() && !first->first->premises.empty()))
          first = {&mismatch, &each};
    if (!first) continue;
    const auto& [mismatch, each] = *first;
    const Operation& operation = kernel.operations[mismatch->operation];
    const Telling telling = tell(*mismatch, *each);
    // At the kernel's own call, since all kernels share the wrapper of an instruction.
    const Range range =
        operation.site.position.isValid()
            ? context.unit().source.expressionAt(operation.site.outermost(), ExpressionRole::Call).range
            : kernel.range;
    FindingBuilder finding = context.reportFault(range, telling.message, mismatch->premises, &kernel);
    finding.detail(telling.witness).help(telling.help);
    if (!operation.site.callers.empty())
      finding.note(operation.site.position, "the instruction itself is here");
    if (mismatch->other && !telling.note.empty())
      finding.note(kernel.operations[*mismatch->other].site.outermost(), telling.note);
    finding.launchedAs(*each);
  }
}

const RegisteredCheck kCheck({
    .name = "barrier-mismatch",
    .group = CheckGroup::Correctness,
    .since = "0.2.0",
    .summary = "A named barrier or an mbarrier whose count cannot be met, or is met early",
    .explanation = R"(
A named barrier (`bar.sync id, count`) counts whole warps, and an mbarrier (`cuda::barrier`) counts arrivals and bytes.
Fires on a deadlock at either or at a cluster's barrier: too few arrivals, a wrong id, a wait for the wrong phase.
Also fires on more arrivals than the count, on expected bytes that differ from those of the copies, on threads that
disagree about a count, on an arrival that could be counted in the round before, on a barrier at which nobody waits,
and on an mbarrier that was never initialised. A warp that has left the kernel still holds up a barrier with a count.

The bytes of a tensor copy are checked only if the `cuTensorMapEncodeTiled` of its map is in sight.
)",
    .badExample = R"(
__global__ void relay(const float* in, float* out) {
  __shared__ float box[32];
  if (threadIdx.x < 32) {
    box[threadIdx.x] = in[threadIdx.x];
    asm volatile("bar.arrive 1, 96;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 96;" ::: "memory");
    out[threadIdx.x - 32] = box[63 - threadIdx.x];
  }
}

void launch(const float* in, float* out) { relay<<<1, 64>>>(in, out); }
)",
    .goodExample = R"(
__global__ void relay(const float* in, float* out) {
  __shared__ float box[32];
  if (threadIdx.x < 32) {
    box[threadIdx.x] = in[threadIdx.x];
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[threadIdx.x - 32] = box[63 - threadIdx.x];
  }
}

void launch(const float* in, float* out) { relay<<<1, 64>>>(in, out); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
