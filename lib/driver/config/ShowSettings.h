#pragma once

#include "driver/Request.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// Prints, as YAML, what holds for each path of the request, or else for the working directory.
llvm::Error showSettings(const LintRequest& request, llvm::raw_ostream& out);

} // namespace cudalint
