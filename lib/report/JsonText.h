#pragma once

#include <llvm/Support/JSON.h>

namespace cudalint::report {

/// JSON holds only Unicode, so stray bytes become U+FFFD.
inline llvm::json::Value stringOf(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

} // namespace cudalint::report
