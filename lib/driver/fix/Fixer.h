#pragma once

#include "driver/fix/OtherUsers.h"
#include "driver/fix/Sources.h"
#include "model/results/LintResult.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cudalint {

/// Lints those units again, with these bytes in place of the files', and with outcomes of those kernels.
using Relint = llvm::function_ref<std::vector<LintResult>(llvm::ArrayRef<size_t> units, const Overlay&,
                                                          const Comparison&)>;

struct FixSetting {
  Sources& sources;
  OtherUsers& otherUsers;
  llvm::function_ref<bool(const Finding&)> wanted;
  Relint relint;
};

/// Applies to the sources the fixes of the findings that are wanted, until none is left, and keeps `units` up
/// to date. A fix that does not hold is withdrawn. Returns how many were applied.
size_t applyFixes(std::vector<LintResult>& units, const FixSetting& setting);

/// Does the same on copies, for as long as that is cheap, and marks each fix of `units` that it gets to as
/// verified or withdraws it.
void rehearseFixes(std::vector<LintResult>& units, const FixSetting& setting);

} // namespace cudalint
