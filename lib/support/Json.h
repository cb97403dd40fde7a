#pragma once

#include <llvm/Support/JSON.h>

namespace cudalint {

/// As `llvm::json::parse`, but nesting that would overflow its stack is a syntax error.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text);

} // namespace cudalint
