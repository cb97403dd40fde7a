#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace cudalint {

inline constexpr unsigned kReplacementCharacter = 0xfffd;

/// Converts GBK, Shift-JIS or Latin-1 text to UTF-8. Lines that are UTF-8 already stay as they are.
std::string legacyToUtf8(llvm::StringRef bytes);

} // namespace cudalint
