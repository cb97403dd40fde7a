#pragma once

#include "model/LintResult.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// Whether its findings tell that a fix did harm: the correctness checks and `not-analyzed`.
bool guardsFixes(std::string_view check);

/// Judges the fixes of `fixed` by a unit's results before and after them. They fail if the unit gains compile
/// errors or correctness findings, or keeps one of those findings.
bool fixesHold(llvm::ArrayRef<Finding> fixed, const LintResult& before, const LintResult& after);

} // namespace cudalint
