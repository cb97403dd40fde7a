// Whether the indices of a shared array stay in their rows, which a fix that moves its elements counts on.
#pragma once

#include "checks/fixes/support/Audit.h"
#include "checks/fixes/support/Intervals.h"

namespace cudalint {

/// One for each block and each set of constant arguments that the kernels with that instantiation get.
std::vector<IntervalFinder> findersFor(const SyntaxNode& instance, const Nodes& functions,
                                       const CheckContext& context);

/// False if the element's column leaves the row. If nothing tells, the audit gets a doubt.
bool mayKeepToItsRow(const SyntaxNode& element, double width, llvm::MutableArrayRef<IntervalFinder> finders,
                     Audit& audit);

} // namespace cudalint
