#pragma once

#include "analysis/AnalyzeUnit.h"
#include "driver/LintUnit.h"
#include "frontend/LoadUnit.h"

namespace cudalint {

LaunchHint hintFor(const Kernel& kernel, const UnitOptions& options);

/// Analyzes the unit's kernels, reusing what the cache has and sharing the rest out among idle cores.
UnitWork analyzeKernels(LoadedUnit& loaded, const CompileSetup& setup, const UnitOptions& options);

} // namespace cudalint
