#include "checks/fixes/Fixes.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

constexpr unsigned kSmsPerBusySm = 8;
constexpr double kLeastElements = 65536;
constexpr double kLeastElementsPerThread = 128;
constexpr double kLoadsPerStoreOfReduction = 64;

constexpr const char* kPlainAdvice = "share the work out among more threads, then size the grid by the data";

struct Remedy {
  std::string advice;
  Cure::Kind cure;
  FixOffer offer;
};

/// The one that brings the most threads, of those that can be made.
Remedy remedyFor(const CheckContext& context, const MeasuredAccess& busiest, uint64_t mostBlocks) {
  const Run& run = busiest.run;
  FixOffer byData = fixes::sizeGrid(context, busiest.kernel, run);
  if (byData.fix) return {"size the grid by the data", Cure::Kind::FillGpu, std::move(byData)};
  if (FixOffer offer = fixes::giveRowsToWarps(context, busiest); offer.fix)
    return {"give each thread's loop to a warp", Cure::Kind::WarpPerRow, std::move(offer)};
  if (run.grid.count() * run.warpsPerBlock() > mostBlocks)
    if (FixOffer offer = fixes::splitBlocks(context, busiest.kernel, run); offer.fix)
      return {"use smaller blocks, or more threads", Cure::Kind::SplitBlocks, std::move(offer)};
  return {kPlainAdvice, Cure::Kind::FillGpu, std::move(byData)};
}

void run(CheckContext& context) {
  context.forEachRun([&](const Kernel& kernel, const Run& each) {
    const unsigned sms = context.limits().typicalSmCount;
    const uint64_t mostBlocks = std::max(1U, sms / kSmsPerBusySm);
    const uint64_t blocks = each.grid.count();
    if (!each.costs || each.origins.grid != SizeOrigin::Constant || blocks > mostBlocks ||
        context.isOneOfSweep(kernel, each))
      return;
    double loads = 0;
    double stores = 0;
    std::optional<MeasuredAccess> busiest;
    for (const auto [access, cost] : llvm::zip(kernel.accesses, each.costs->accesses))
      if (access.walks && each.arrays[cost.array].space == MemorySpace::Global) {
        if (cost.lanes > std::max(loads, stores))
          busiest.emplace(kernel, each, access, cost, each.arrays[cost.array]);
        double& most = access.op == AccessOp::Load ? loads : stores;
        most = std::max(most, cost.lanes);
      }
    const double elements = std::max(loads, stores);
    const auto threads = static_cast<double>(blocks * each.block.count());
    // One block that sums an array of unknown length is likely to be summing the other blocks' results.
    const bool mayBeLastStep =
        !each.values.empty() && threads > 1 && loads > kLoadsPerStoreOfReduction * stores;
    if (!busiest || elements < kLeastElements || elements < kLeastElementsPerThread * threads ||
        mayBeLastStep)
      return;
    const std::string who = threads == 1  ? "one thread works"
                            : blocks == 1 ? "one block works"
                                          : std::to_string(blocks) + " blocks work";
    const std::string problem = who + " through the whole array while most of the GPU idles; ";
    Remedy remedy = remedyFor(context, *busiest, mostBlocks);
    if (remedy.offer.fix) remedy.offer.fix->plainMessage = problem + kPlainAdvice;
    context.report(context.launchOf(each)->range, problem + remedy.advice, &kernel)
        .detail(llvm::formatv("each thread handles {0} elements{1}", figure(elements / threads),
                              each.values.empty() ? "" : " when " + each.values))
        .detail(llvm::formatv("{0} of about {1} SMs {2} busy", blocks, sms, blocks == 1 ? "is" : "are"))
        .curedBy(Cure::Kind::FillGpu, kernel, each)
        .onlyForGain()
        .fix(remedy.offer, remedy.cure);
  });
}

const RegisteredCheck kCheck({
    .name = "low-parallelism",
    .group = CheckGroup::Performance,
    .summary = "A few threads work through a large array",
    .explanation = R"(
A block runs on one SM, and a GPU has dozens. Fires when one thread, or far fewer blocks than the target has SMs,
work through a large array. A size that the source leaves open counts as large.

Quiet on small set-up kernels, on the last step of a reduction, and where the time model sees no gain.

Size the grid by the data.

An unsafe fix does so for a kernel that is one loop of independent turns, and makes that a grid-stride loop.
Where each thread has a long loop of its own, it gives that loop to a warp; failing that, it makes each warp a block.
)",
    .badExample = R"(
__global__ void scale(float* v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) v[i] *= 2.0f;
}

void launch(float* v, int n) { scale<<<1, 256>>>(v, n); }
)",
    .goodExample = R"(
__global__ void scale(float* v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) v[i] *= 2.0f;
}

void launch(float* v, int n) { scale<<<(n + 255) / 256, 256>>>(v, n); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
