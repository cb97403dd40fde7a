#pragma once

#include "driver/Inspection.h"
#include "driver/Workers.h"
#include "driver/config/Config.h"
#include "frontend/parse/Preamble.h"
#include "gpu/Cards.h"
#include "model/results/LintResult.h"

#include <map>

namespace cudalint {

struct UnitOptions {
  std::vector<const Check*> checks;
  /// Of those that match a kernel, the last wins.
  std::vector<NamedLaunch> launches;
  std::vector<StatedSize> sizes;
  bool provesAll = false;
  std::vector<RequiredProof> requiredProofs;
  /// From the toolkit's compiler, by mangled name; empty without --resources.
  std::map<std::string, KernelResources> resources;
  /// Null: one that suits the architecture.
  const gpu::Card* card = nullptr;
  /// Its kernels get outcomes.
  Comparison comparison;
  /// How many processes may work on the unit's kernels, each within the limits.
  unsigned cores = 1;
  WorkerLimits limits;
  ParseAids aids;
  Inspection inspection;
};

/// Parses, analyses and checks one translation unit in this process. Covers the user's headers too.
LintResult lintUnit(const CompileSetup& setup, const UnitOptions& options);

} // namespace cudalint
