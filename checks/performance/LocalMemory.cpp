#include "checks/fixes/Fixes.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

/// nvcc 13 turns an index into a smaller array into selections; and into one of this size, if it sees its
/// range.
constexpr int64_t kLeastBytes = 32;
/// It also selects from one of up to this size, if a thread only reads it, and once.
constexpr int64_t kMostBytesReadOnce = 128;
constexpr double kLeastShareOfRequests = 0.1;
/// Indices that really vary can only be designed away, which nobody does for less.
constexpr double kLeastGainOfRedesign = 1.5;

bool isSelectedFrom(llvm::ArrayRef<MeasuredAccess> accesses) {
  const MeasuredAccess& first = accesses.front();
  return accesses.size() == 1 && first.access.op == AccessOp::Load &&
         first.cost.requests <= first.run.costs->warps && first.array.bytes <= kMostBytesReadOnce;
}

void reportArray(CheckContext& context, llvm::ArrayRef<MeasuredAccess> accesses) {
  const MeasuredAccess& first = accesses.front();
  double own = 0;
  double all = 0;
  for (const AccessCost& cost : first.run.costs->accesses) {
    own += cost.array == first.cost.array ? cost.requests : 0;
    all += cost.array == first.cost.array || first.run.arrays[cost.array].space != MemorySpace::Local
               ? cost.requests
               : 0;
  }
  // The compiler's own word overrules the guess.
  const bool isInRegisters =
      first.kernel.resources ? first.kernel.resources->stackBytes == 0 : isSelectedFrom(accesses);
  if (own < kLeastShareOfRequests * all || isInRegisters) return;
  const FixOffer table = fixes::shareTable(context, first);
  const bool awaitsUnrolling =
      llvm::all_of(accesses, [](const MeasuredAccess& each) { return each.access.awaitsUnrolling; });
  const llvm::StringRef remedy = table.fix ? "make it static const, so that no thread has to build it"
                                           : "use constant indices or shared memory";
  FindingBuilder finding = context.reportCost(
      first, llvm::formatv("'{0}' is indexed at run time, which puts it in local memory; {1}",
                           first.array.name, remedy));
  // A helper's loop is one cause, whichever kernels call it.
  finding.cause("");
  finding.detail(llvm::formatv("{0} per thread, accessed {1} times", byteSize(first.array.bytes.value_or(0)),
                               figure(own / first.run.costs->warps)));
  if (const Variable* variable =
          context.unit().source.findVariable(first.array.name, first.access.site.position))
    finding.note(variable->range.begin, "'" + variable->name + "' is declared here");
  finding.curedBy(Cure::Kind::KeepInRegisters, accesses)
      .onlyForGain(table.fix || awaitsUnrolling ? kLeastGain : kLeastGainOfRedesign)
      .fix(table);
  context.noteOtherLines(finding, accesses, "and indexed at run time here");
}

void run(CheckContext& context) {
  const auto isIndexedAtRunTime = [](const MeasuredAccess& measured) {
    return measured.access.hasRuntimeIndex &&
           measured.array.bytes >= kLeastBytes + (measured.access.hasSmallIndex ? 1 : 0);
  };
  for (const auto& accesses : context.groupAccesses(MemorySpace::Local, isIndexedAtRunTime))
    reportArray(context, accesses);

  for (const Kernel& kernel : context.unit().kernels)
    if (kernel.resources && kernel.resources->spillStoreBytes > 0)
      context
          .report(
              kernel.range,
              "'" + kernel.name +
                  "' spills registers to local memory; keep fewer values live, or relax its launch bounds",
              &kernel)
          .detail(llvm::formatv("{0} registers; {1} bytes of spill stores and {2} of spill loads per thread",
                                kernel.resources->registers, kernel.resources->spillStoreBytes,
                                kernel.resources->spillLoadBytes));
}

const RegisteredCheck kCheck({
    .name = "local-memory",
    .group = CheckGroup::Performance,
    .summary = "A per-thread array that cannot stay in registers",
    .explanation = R"(
Registers cannot be indexed, so an array whose index is known only at run time goes to local memory, which is as
slow as global memory. With `--resources` it also fires on registers that the compiler spills.

Quiet on arrays whose loops unroll, and where the time model sees no gain; or less than 1.5x, if the indices really vary
and the array is no table. Also quiet where nvcc picks from registers with comparisons: in arrays of a few words, and in those of up to
128 bytes that a thread reads once.

Give the loops constant bounds, pick elements with comparisons, or move the array to shared memory.

A safe fix makes a table of constants `static const`. None adds `#pragma unroll`: where the compiler declines to
unroll, forcing it can be slower.
)",
    .badExample = R"(
__global__ void count(const unsigned char* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int bins[16] = {};
  for (int k = 0; k < 64; ++k) bins[in[k * n + i] % 16]++;
  for (int b = 0; b < 16; ++b) out[b * n + i] = bins[b];
}

void launch(const unsigned char* in, int* out, int n) { count<<<(n + 255) / 256, 256>>>(in, out, n); }
)",
    .goodExample = R"(
__global__ void count(const unsigned char* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int bins[16] = {};
  for (int k = 0; k < 64; ++k)
    for (int b = 0; b < 16; ++b) bins[b] += in[k * n + i] % 16 == b;
  for (int b = 0; b < 16; ++b) out[b * n + i] = bins[b];
}

void launch(const unsigned char* in, int* out, int n) { count<<<(n + 255) / 256, 256>>>(in, out, n); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
