#include "checks/support/Wording.h"

namespace cudalint {
namespace {

struct Refusal {
  std::string message;
  std::string assumption;
};

std::optional<Refusal> refusalOfBlock(const Kernel& kernel, const Run& run, const gpu::Limits& limits) {
  const bool isFirm = run.origins.block != SizeOrigin::Chosen;
  if (run.blockMistake == BlockMistake::Swapped && (!isFirm || run.block.count() > limits.threadsPerBlock))
    return Refusal{"grid and block are swapped; the number of blocks comes first",
                   isFirm ? "" : "it fails once the quotient passes 1024"};
  if (run.blockMistake == BlockMistake::ItemCount && !isFirm)
    return Refusal{
        llvm::formatv("the block's size is the number of items; pass the {0} that the grid is divided by",
                      run.covers[0]->divisor),
        "it fails once the count passes 1024"};
  if (!isFirm) return std::nullopt;
  if (run.block.count() == 0) return Refusal{"the block " + run.block.str() + " has no threads"};
  if (run.block.count() > limits.threadsPerBlock)
    return Refusal{
        llvm::formatv("a block of {0} has {1} threads, and the limit is {2}; use more and smaller blocks",
                      run.block.str(), run.block.count(), limits.threadsPerBlock)};
  if (run.block.z > limits.blockSize[2])
    return Refusal{
        llvm::formatv("the block is {0} deep, and the limit along z is {1}; put that axis on x or y",
                      run.block.z, limits.blockSize[2])};
  if (kernel.maxThreads != 0 && run.block.count() > kernel.maxThreads)
    return Refusal{
        llvm::formatv("the block has {0} threads, but __launch_bounds__ allows {1}; make them agree",
                      run.block.count(), kernel.maxThreads)};
  return std::nullopt;
}

std::optional<Refusal> refusalOfGrid(const Run& run, const gpu::Limits& limits) {
  if (run.origins.grid == SizeOrigin::Chosen) return std::nullopt;
  if (run.grid.count() == 0)
    return Refusal{"the grid " + run.grid.str() + " has no blocks; round its size up, or skip the launch"};
  for (unsigned axis = 0; axis < kAxes; ++axis)
    if (run.grid[axis] > limits.gridSize[axis])
      return Refusal{
          llvm::formatv("the grid has {0} blocks along {1}, and the limit is {2}; {3}", run.grid[axis],
                        axisName(axis), limits.gridSize[axis],
                        axis == 0 ? "use a grid-stride loop" : "put that axis on x, or loop over it")};
  return std::nullopt;
}

std::optional<Refusal> refusalOfSharedMemory(const Kernel& kernel, const Run& run,
                                             const gpu::Limits& limits) {
  if (run.origins.sharedBytes == SizeOrigin::Chosen || run.sharedBytes == 0) return std::nullopt;
  const uint64_t total = run.sharedBytes + kernel.staticSharedBytes;
  if (!run.sharedBytesAllowed && total > limits.sharedBytesPerBlock)
    return Refusal{llvm::formatv(
        "the block needs {0} of shared memory, and gets {1} unless cudaFuncSetAttribute allows more",
        byteSize(total), byteSize(limits.sharedBytesPerBlock))};
  if (run.sharedBytesAllowed && run.sharedBytes > *run.sharedBytesAllowed)
    return Refusal{llvm::formatv("the launch asks for {0} of dynamic shared memory, but cudaFuncSetAttribute "
                                 "allows {1}; make them agree",
                                 byteSize(run.sharedBytes), byteSize(*run.sharedBytesAllowed))};
  if (total > limits.sharedBytesPerBlockOptIn)
    return Refusal{
        llvm::formatv("the block needs {0} of shared memory, and the most is {1}; use smaller tiles",
                      byteSize(total), byteSize(limits.sharedBytesPerBlockOptIn)),
        llvm::formatv("the target is taken to be sm_{0}; --arch sets it", limits.architecture)};
  return std::nullopt;
}

std::optional<Refusal> refusalOfCluster(const Run& run) {
  constexpr uint64_t kMostBlocks = 16;
  if (!run.cluster || run.origins.cluster == SizeOrigin::Chosen || run.cluster->count() == 0)
    return std::nullopt;
  if (run.cluster->count() > kMostBlocks)
    return Refusal{
        llvm::formatv("a cluster of {0} has {1} blocks; 8 are portable, and no GPU takes more than {2}",
                      run.cluster->str(), run.cluster->count(), kMostBlocks)};
  for (unsigned axis = 0; axis < kAxes && run.origins.grid != SizeOrigin::Chosen; ++axis)
    if (run.grid[axis] % (*run.cluster)[axis] != 0)
      return Refusal{
          llvm::formatv("clusters of {0} do not divide the grid {1}; round it up to whole clusters",
                        run.cluster->str(), run.grid.str())};
  return std::nullopt;
}

std::optional<Refusal> refusalOfGridBarrier(const Run& run, const Launch& launch) {
  if (!run.gridBarrier || launch.mayBeCooperative) return std::nullopt;
  return Refusal{
      "the kernel has a grid barrier, which fails in a plain launch; use cudaLaunchCooperativeKernel",
      run.values.empty() ? "" : "it takes arguments that lead to the barrier"};
}

void checkDeclarations(CheckContext& context) {
  const gpu::Limits& limits = context.limits();
  const unsigned staticBytes = context.unit().isArchitectureSpecific
                                   ? gpu::limitsFor(context.unit().architecture).sharedBytesPerBlockOptIn
                                   : limits.sharedBytesPerBlock;
  for (const Kernel& kernel : context.unit().kernels)
    if (kernel.staticSharedBytes > staticBytes && kernel.assumedArguments.empty())
      context.reportFault(kernel.range,
                          llvm::formatv("'{0}' declares {1} of shared memory, and the limit is {2}; use "
                                        "smaller tiles or dynamic shared memory",
                                        kernel.name, byteSize(kernel.staticSharedBytes),
                                        byteSize(staticBytes)),
                          Premises(), &kernel);
  uint64_t constantBytes = 0;
  for (const Variable& variable : context.unit().source.variables) {
    constantBytes += variable.space == MemorySpace::Constant ? variable.bytes : 0;
    if (constantBytes <= limits.constantBytes) continue;
    context.reportFault(
        variable.range,
        llvm::formatv(
            "with '{0}', constant memory comes to {1}, and the limit is {2}; move it to global memory",
            variable.name, byteSize(constantBytes), byteSize(limits.constantBytes)),
        "");
    return;
  }
}

void run(CheckContext& context) {
  checkDeclarations(context);
  context.forEachRun([&](const Kernel& kernel, const Run& each) {
    const Launch* launch = context.launchOf(each);
    if (!launch) return;
    std::optional<Refusal> refusal = refusalOfBlock(kernel, each, context.limits());
    if (!refusal) refusal = refusalOfGrid(each, context.limits());
    if (!refusal) refusal = refusalOfSharedMemory(kernel, each, context.limits());
    if (!refusal) refusal = refusalOfCluster(each);
    const bool isForBarrier = !refusal;
    if (!refusal) refusal = refusalOfGridBarrier(each, *launch);
    if (!refusal) return;
    if (launch->isUncertain)
      refusal->assumption = "some host code on the way to the launch could not be followed";
    FindingBuilder finding =
        context.reportFault(launch->range, refusal->message, refusal->assumption, &kernel);
    if (!each.values.empty() && each.blockMistake == BlockMistake::None)
      finding.detail("that is for " + each.values);
    if (isForBarrier) finding.note(kernel.operations[*each.gridBarrier].site.position, "the barrier is here");
    if (!launch->callers.empty()) finding.note(launch->callers.front(), "called from here");
  });
}

const RegisteredCheck kCheck({
    .name = "invalid-launch",
    .group = CheckGroup::Correctness,
    .summary = "A launch that the GPU refuses",
    .explanation = R"(
Fires when a block, a grid, shared memory or constant memory passes the limits of the target or the kernel's
`__launch_bounds__`, when a size is zero, when grid and block are swapped, and when the number of items
stands for the block. Such a launch does nothing, and says so only to `cudaGetLastError`. Also fires on a grid that its
clusters do not divide, on a cluster of more than 16 blocks, and on a grid barrier in a launch that is not cooperative.

Quiet on a size that is merely unknown: a constant, a default or a bound stated in the source must pass the limit.
`--arch` sets the target.
)",
    .badExample = R"(
__global__ void clear(float* image) { image[threadIdx.y * 64 + threadIdx.x] = 0.0f; }

void launch(float* image) { clear<<<1, dim3(64, 64)>>>(image); }
)",
    .goodExample = R"(
__global__ void clear(float* image) { image[(blockIdx.x * 16 + threadIdx.y) * 64 + threadIdx.x] = 0.0f; }

void launch(float* image) { clear<<<4, dim3(64, 16)>>>(image); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
