#pragma once

#include "driver/Request.h"

namespace cudalint::lsp {

/// Serves one client on standard input and output, linting with the options of `base`. Returns whether the
/// client asked it to shut down before the end.
bool serve(const LintRequest& base, llvm::StringRef version);

} // namespace cudalint::lsp
