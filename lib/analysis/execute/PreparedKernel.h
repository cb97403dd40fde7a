#pragma once

#include "analysis/execute/Program.h"

namespace cudalint {

/// All that is worked out once for a kernel, whatever its launch.
struct PreparedKernel {
  /// Also describes the accesses and operations in `kernel`.
  PreparedKernel(const LoweredKernel& lowered, Kernel& kernel)
      : described(kernel), facts(lowered, kernel), program(compileProgram(facts, kernel)) {}

  const Kernel& described;
  const KernelFacts facts;
  const Program program;
};

} // namespace cudalint
