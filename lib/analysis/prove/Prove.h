#pragma once

#include "analysis/execute/PreparedKernel.h"
#include "analysis/link/IsolatedLaunch.h"
#include "model/results/Proof.h"

namespace cudalint {

/// Decides a kernel that has been examined under all of its launches. `obstacle` is a reason why those may
/// not be all that there are. It uses no triage rule; docs/proofs.md says what "proved" means.
Proofs prove(const PreparedKernel& kernel, llvm::ArrayRef<IsolatedLaunch> launches, llvm::StringRef obstacle);

} // namespace cudalint
