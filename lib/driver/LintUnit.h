#pragma once

#include "frontend/setup/CompileSetup.h"
#include "model/LintResult.h"

#include <map>

namespace cudalint {

struct Check;

struct UnitOptions {
  std::vector<const Check*> checks;
  /// The launch of kernels whose launch is not in the source.
  std::optional<Dim3> block;
  std::optional<Dim3> grid;
  /// From the toolkit's compiler, by mangled name; empty without --resources.
  std::map<std::string, KernelResources> resources;
};

/// Parses, analyses and checks one translation unit in this process. Covers the user's headers too.
LintResult lintUnit(const CompileSetup& setup, const UnitOptions& options);

} // namespace cudalint
