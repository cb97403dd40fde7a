#pragma once

#include "frontend/lower/KernelCode.h"

namespace cudalint {

struct DroppedLaunch {
  /// Without template arguments.
  std::string kernel;
  Position position;
};

/// The launches of those kernels that are among the tokens, and that a compile error keeps out of the tree.
std::vector<DroppedLaunch> droppedLaunchesOf(ParsedUnit& unit, llvm::ArrayRef<EmittedKernel> kernels);

} // namespace cudalint
