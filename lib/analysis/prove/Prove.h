#pragma once

#include "analysis/prove/Decide.h"
#include "model/results/Proof.h"

namespace cudalint {

/// Joins what the runs of a kernel have shown with what `verdictsFor` shows of the claims that nothing
/// hinders. It uses no triage rule; docs/proofs.md says what "proved" means.
Proofs prove(const PreparedKernel& kernel, llvm::function_ref<Verdicts(Goals)> verdictsFor);

} // namespace cudalint
