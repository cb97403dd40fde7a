#pragma once

#include "checks/fixes/support/Audit.h"

namespace cudalint {

/// Audits that the kernel's work is the same for any block size: it sees its place only as a global index,
/// and does nothing until that has passed a test.
bool auditFollowsBlockSize(const Kernel& kernel, const SyntaxNode& function, Audit& audit);

} // namespace cudalint
