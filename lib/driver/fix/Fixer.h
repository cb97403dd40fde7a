#pragma once

#include "driver/fix/Sources.h"
#include "model/LintResult.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cudalint {

/// Lints those units again, with these bytes in place of the files'.
using Relint = llvm::function_ref<std::vector<LintResult>(llvm::ArrayRef<size_t> units, const Overlay&)>;

/// Applies to `sources` the fixes of the findings that are `wanted`, until none is left, and keeps `units` up
/// to date. A fix that does not hold is taken from its finding. Returns how many were applied.
size_t applyFixes(std::vector<LintResult>& units, Sources& sources,
                  llvm::function_ref<bool(const Finding&)> wanted, Relint relint);

} // namespace cudalint
