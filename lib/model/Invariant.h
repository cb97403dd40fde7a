#pragma once

#include <llvm/Support/ErrorHandling.h>

namespace cudalint {

/// Unlike `assert` it is in every build, so that the tests hold the program that is shipped to it. A broken
/// one ends the file's worker, which is better than a finding that cannot be trusted.
inline void checkInvariant(bool holds, const char* what) {
  if (!holds) llvm::reportFatalInternalError(what);
}

} // namespace cudalint
