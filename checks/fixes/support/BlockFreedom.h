#pragma once

#include "checks/fixes/support/Audit.h"

namespace cudalint {

/// Audits that the kernel's work is the same for any block size: it sees its place only as a global index,
/// and does nothing until that has passed a test.
bool auditFollowsBlockSize(const Kernel& kernel, const SyntaxNode& function, Audit& audit);
/// The second half of that.
bool auditGuards(const Kernel& kernel, const SyntaxNode& function, Audit& audit);

/// The global index along x, if that is the one place where the kernel learns which thread it is. It lies in
/// a declaration of the body itself. With blocks of one thread it may be plain `blockIdx.x`.
const SyntaxNode* soleIndexOf(const SyntaxNode& function, const Dim3& block);

} // namespace cudalint
