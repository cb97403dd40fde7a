// `__block_size__` fixes a kernel's block, and makes its launches count clusters in place of blocks.
#pragma once

#include "frontend/lower/KernelCode.h"
#include "model/host/Host.h"

namespace cudalint {

struct StatedBlock {
  Dim3 block;
  Dim3 cluster;
};

std::optional<StatedBlock> statedBlockOf(const clang::FunctionDecl& kernel);

/// Gives the launches of such kernels the block and grid that they run with.
void applyStatedBlocks(llvm::ArrayRef<EmittedKernel> kernels, HostModel& host);

} // namespace cudalint
