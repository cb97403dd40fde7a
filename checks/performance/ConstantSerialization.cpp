#include "checks/support/Wording.h"

namespace cudalint {
namespace {

constexpr double kLeastAddresses = 4;
/// Copying a table to shared memory once is the cure, not the fault.
constexpr double kLeastShareOfRequests = 0.05;

void run(CheckContext& context) {
  context.forEachMeasuredAccess(MemorySpace::Constant, [&](const MeasuredAccess& measured) {
    const AccessCost& cost = measured.cost;
    const Variable* variable =
        context.unit().source.findVariable(measured.array.name, measured.access.site.position);
    double requests = 0;
    for (const AccessCost& other : measured.run.costs->accesses)
      requests += other.requests;
    // The compiler puts a table that is merely const in global memory.
    const bool isConstant =
        measured.array.isHostWritable || (variable && variable->space == MemorySpace::Constant);
    if (!isConstant || cost.distinctAddresses < kLeastAddresses * cost.requests ||
        cost.distinctAddresses < kLeastShareOfRequests * requests || measured.run.costs->warps < 2)
      return;
    FindingBuilder finding =
        context.reportCost(measured, llvm::formatv("lanes read different elements of __constant__ '{0}', one "
                                                   "after another; keep it in global or shared memory",
                                                   measured.array.name));
    if (cost.isMeasured())
      finding.detail(laneWitnessOf(measured))
          .detail(figure(cost.perRequest()) + " addresses per request; constant memory serves 1 at a time");
    else
      finding.detail("each lane's index is its own data: up to 32 addresses per request, served 1 at a time");
    finding.curedBy(Cure::Kind::PackLanes, measured)
        .onlyForGain()
        .launchedAs(measured.run)
        .note(variable ? variable->range.begin : Position(),
              "'" + measured.array.name + "' is declared here");
  });
}

const RegisteredCheck kCheck({
    .name = "constant-serialization",
    .group = CheckGroup::Performance,
    .summary = "The lanes of a warp read different addresses of constant memory",
    .explanation = R"(
Constant memory serves one address at a time, so a warp that reads 32 takes 32 turns. Fires when the index into a
`__constant__` array differs between lanes, by thread index or by data.

Quiet when all lanes read in step, and where the time model sees no gain.

Keep such a table in global memory, or copy it to shared memory.
)",
    .badExample = R"(
__constant__ float gain[256];

__global__ void amplify(float* v) { v[blockIdx.x * 256 + threadIdx.x] *= gain[threadIdx.x]; }

void launch(float* v) { amplify<<<4096, 256>>>(v); }
)",
    .goodExample = R"(
__device__ float gain[256];

__global__ void amplify(float* v) { v[blockIdx.x * 256 + threadIdx.x] *= gain[threadIdx.x]; }

void launch(float* v) { amplify<<<4096, 256>>>(v); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
