#pragma once

#include "analysis/detect/Trial.h"

namespace cudalint {

/// Gives each piece of evidence in each trial its premises, and lets the rules judge it.
void triage(llvm::MutableArrayRef<Trial> trials, const PreparedKernel& kernel, const LaunchCase& launch,
            llvm::ArrayRef<std::string> disabledRules, const std::set<FaultKey>& avoidedByOtherShapes = {});

} // namespace cudalint
