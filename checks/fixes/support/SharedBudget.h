#pragma once

#include "checks/fixes/support/Audit.h"

namespace cudalint {

/// The kernels whose blocks hold a shared variable. The audit fails if other builds may have more.
Nodes kernelsHolding(const SyntaxNode& variable, Audit& audit);

/// Audits that the kernel still compiles and launches, in each instantiation and build, when its static
/// shared memory grows by `growthIn` bytes.
void auditRoomToGrow(const SyntaxNode& function, llvm::function_ref<uint64_t(const Kernel&)> growthIn,
                     const CheckContext& context, Audit& audit);

} // namespace cudalint
