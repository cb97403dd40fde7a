// Places as SARIF and the Language Server Protocol give them: URIs, and columns in UTF-16 code units.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace cudalint::report {

/// A `file:` URI for an absolute path, and a relative reference for any other.
std::string uriOf(llvm::StringRef path);
/// Nothing for another scheme.
std::optional<std::string> pathOfUri(llvm::StringRef uri);

/// Both count from zero, and stop at the end of the line.
size_t utf16OffsetOf(llvm::StringRef line, size_t byteOffset);
size_t byteOffsetOf(llvm::StringRef line, size_t utf16Offset);

} // namespace cudalint::report
