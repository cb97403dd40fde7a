#include "checks/support/Wording.h"

namespace cudalint {
namespace {

void report(CheckContext& context, const Kernel& kernel, const Run& run, const Misalignment& fault) {
  const Access& access = kernel.accesses[fault.event.access];
  const Array& array = run.arrays[fault.array];
  const Expression expression = context.expressionOf(access, kernel);
  const std::string name = array.name.empty() ? "the buffer" : "'" + array.name + "'";
  const std::string remedy =
      fault.arraySkew != 0
          ? llvm::formatv("declare it with __align__({0})", fault.alignment).str()
          : llvm::formatv("keep its rows and offsets multiples of {0} bytes", fault.alignment).str();
  FindingBuilder finding = context.reportFault(
      expression.range,
      llvm::formatv("a {0}-byte access to {1} is misaligned; {2}", fault.alignment, name, remedy),
      fault.premises, &kernel);
  finding
      .detail(fault.arraySkew != 0
                  ? llvm::formatv(
                        "{0} starts at byte {1} of shared memory, after the variables declared before it",
                        name, array.sharedOffset)
                        .str()
                  : llvm::formatv("{0} {1} at byte {2} of {3}", threadName(fault.event.thread, run),
                                  verbOf(access.op), fault.offset, name)
                        .str())
      .calledFrom(access.site)
      .launchedAs(run);
}

void run(CheckContext& context) {
  for (const Kernel& kernel : context.unit().kernels) {
    // One pitch or declaration misaligns all wide accesses to its array.
    std::set<std::string> told;
    for (const bool isCertain : {true, false})
      for (const Run& each : kernel.runs)
        for (const Misalignment& fault : each.faults.misalignments)
          if (fault.premises.empty() == isCertain && told.insert(each.arrays[fault.array].name).second)
            report(context, kernel, each, fault);
  }
}

const RegisteredCheck kCheck({
    .name = "misaligned-access",
    .group = CheckGroup::Correctness,
    .since = "0.2.0",
    .summary = "An address that is not a multiple of the access's width",
    .explanation = R"(
The GPU stops a kernel that loads or stores 2, 4, 8 or 16 bytes at an address that is no multiple of that width. Fires
on such an access through a cast, and in `cp.async`, bulk copies, `ldmatrix`, `stmatrix` and WMMA. The usual cause is a
row that was padded by one element. A shared array of a narrow type that follows a variable of an odd size is a
warning, since its place is the compiler's choice.

Quiet on the start of a buffer or a parameter, on a pitch or an offset that a caller passes, and behind a test or an
assert of the alignment.
)",
    .badExample = R"(
__global__ void stage(const float4* in, float* out) {
  __shared__ __align__(16) float tile[32][32 + 1];
  *reinterpret_cast<float4*>(&tile[threadIdx.x / 8][threadIdx.x % 8 * 4]) = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x / 32][threadIdx.x % 32];
}

void launch(const float4* in, float* out) { stage<<<1, 256>>>(in, out); }
)",
    .goodExample = R"(
__global__ void stage(const float4* in, float* out) {
  __shared__ __align__(16) float tile[32][32 + 4];
  *reinterpret_cast<float4*>(&tile[threadIdx.x / 8][threadIdx.x % 8 * 4]) = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x / 32][threadIdx.x % 32];
}

void launch(const float4* in, float* out) { stage<<<1, 256>>>(in, out); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
