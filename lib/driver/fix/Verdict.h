#pragma once

#include "model/results/LintResult.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// Whether its findings tell that a fix did harm: the correctness checks and `not-analyzed`.
bool guardsFixes(std::string_view check);
/// Whether its findings tell that of the other check's fixes alone. Lanes that never shared a warp may fight
/// over memory once they do, and lose more than they gain.
bool guardsFixesOf(std::string_view check, std::string_view fixed);

/// Judges the fixes of `fixed` by a unit's results before and after them, and says why they fail; empty if
/// they hold. They fail if the unit gains compile errors or correctness findings, or keeps one of those
/// findings; safe ones also if it loses a correctness finding.
std::string objectionTo(llvm::ArrayRef<Finding> fixed, const LintResult& before, const LintResult& after);

/// The same for a fix with a comparison, by the results of all units that it touches. It fails unless its
/// kernel is seen to write the same, and if any kernel writes otherwise or is estimated to be slower.
std::string objectionToRewrite(const Finding& finding, llvm::ArrayRef<const LintResult*> before,
                               llvm::ArrayRef<LintResult> after);

/// Takes the fix from its finding, with the advice to make it, and adds a detail that says why.
void withdrawFix(Finding& finding, const std::string& reason);

} // namespace cudalint
