#include "checks/fixes/Fixes.h"
#include "checks/support/Wording.h"
#include "gpu/Transactions.h"

namespace cudalint {
namespace {

constexpr uint64_t kLargeGrid = 2048;

bool handlesOneElementPerThread(const Kernel& kernel, const Run& run) {
  const bool isLarge = run.origins.grid == SizeOrigin::Chosen
                           ? run.covers[0] && run.covers[0]->divisor == gpu::kWarpSize
                           : run.grid.count() >= kLargeGrid;
  const auto isCooperative = [](const Operation& operation) {
    return operation.kind <= Operation::Kind::WarpFunction;
  };
  return isLarge && !kernel.accesses.empty() && llvm::none_of(kernel.operations, isCooperative) &&
         llvm::none_of(kernel.accesses, [](const Access& access) { return access.loopDepth > 0; });
}

FixOffer fixFor(const CheckContext& context, const Kernel& kernel, const Run& run) {
  const FixOffer inPlace = fixes::roundBlockUp(context, kernel, run);
  const FixOffer anew = inPlace.fix ? std::nullopt : fixes::relaunch(context, kernel, run);
  return anew.fix ? anew : inPlace;
}

/// The arms of a dispatch launch one template with one block, and are changed together.
std::string causeOf(const Kernel& kernel, const Run& run) {
  return llvm::StringRef(kernel.name).ends_with(">")
             ? llvm::StringRef(kernel.name).split('<').first.str() + run.block.str()
             : "";
}

void run(CheckContext& context) {
  context.forEachRun([&](const Kernel& kernel, const Run& each) {
    const Launch* launch = context.launchOf(each);
    const uint64_t threads = each.block.count();
    const bool isFirm = each.origins.block == SizeOrigin::Constant ||
                        (each.origins.block == SizeOrigin::Stated && each.costs);
    if (!launch || !isFirm || threads == 0 || threads > context.limits().threadsPerBlock ||
        context.isOneOfSweep(kernel, each))
      return;
    const auto caveat = [](const FixOffer& offer) {
      return offer.isRuledOut ? ", and adapt the kernel to it" : "";
    };
    const uint64_t lanes = each.warpsPerBlock() * gpu::kWarpSize;
    if (threads != lanes && llvm::SaturatingMultiply(threads, each.grid.count()) > gpu::kWarpSize) {
      const FixOffer offer = fixFor(context, kernel, each);
      context
          .report(
              launch->range,
              llvm::formatv("blocks of {0} thread{1} leave {2}% of the lanes idle; use a multiple of 32, "
                            "such as {3}{4}",
                            threads, threads == 1 ? "" : "s",
                            figure(100.0 * static_cast<double>(lanes - threads) / static_cast<double>(lanes)),
                            std::max<uint64_t>(128, lanes), caveat(offer)),
              &kernel)
          .detail(llvm::formatv("a block of {0} takes {1} lanes, and {2} of them have no thread",
                                each.block.str(), lanes, lanes - threads))
          .note(launch->callers.empty() ? Position() : launch->callers.front(), "called from here")
          .cause(causeOf(kernel, each))
          .curedBy(Cure::Kind::FillWarps, kernel, each)
          .fix(offer);
    } else if (threads == gpu::kWarpSize && handlesOneElementPerThread(kernel, each)) {
      const FixOffer offer = fixFor(context, kernel, each);
      context
          .report(launch->range,
                  "one-warp blocks with one element per thread take longer to start than to run; use 128 or "
                  "256 threads" +
                      std::string(caveat(offer)),
                  &kernel)
          .detail(llvm::formatv(
              "an SM holds {0} blocks, which fill {1}% of it", context.limits().blocksPerSm,
              figure(100.0 * context.limits().blocksPerSm * gpu::kWarpSize / context.limits().threadsPerSm)))
          .cause(causeOf(kernel, each))
          .curedBy(Cure::Kind::FillWarps, kernel, each)
          .fix(offer);
    }
  });
}

const RegisteredCheck kCheck({
    .name = "block-size",
    .group = CheckGroup::Performance,
    .summary = "A block size that leaves lanes idle",
    .explanation = R"(
The GPU runs threads in warps of 32, so a block of 100 takes the room of 128. Fires when the threads per block are
no multiple of 32, and gives the idle share. Also fires on large grids of one-warp blocks that handle one element
per thread, where starting the blocks takes longer than the work.

Quiet on `<<<1, 1>>>` and other launches that fit one warp, and on shapes such as `dim3(16, 6)` that make whole
warps. 128 or 256 threads suit most kernels.

An unsafe fix rounds the size up, where the kernel's guards and the grid follow it. A kernel that sees its place
only as one index gets new sizes at each launch, and a count and a guard if it has none.
)",
    .badExample = R"(
__global__ void scale(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2.0f;
}

void launch(float* v, int n) { scale<<<(n + 99) / 100, 100>>>(v, n); }
)",
    .goodExample = R"(
__global__ void scale(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2.0f;
}

void launch(float* v, int n) { scale<<<(n + 127) / 128, 128>>>(v, n); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
