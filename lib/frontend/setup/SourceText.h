// Turns saved bytes into text. Every position that cudalint reports refers to the decoded text.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace cudalint {

inline constexpr uint64_t kMostSourceBytes = 64 << 20;
/// For other text, such as a database.
inline constexpr uint64_t kMostTextBytes = 1 << 30;

/// UTF-16 with a byte order mark as UTF-8, and all else as it is; but without a mark.
std::string narrowText(llvm::StringRef bytes);

/// The narrow text, with the same lines, each of which ends in LF.
std::string decodeSource(llvm::StringRef bytes);

/// The same, or an error that names the file and why its bytes are no text that can be read.
llvm::Expected<std::string> decodeFile(llvm::StringRef path, llvm::StringRef bytes);

/// Fails, naming the file, unless it is a regular one of at most that size.
llvm::Expected<std::string> readBytes(llvm::StringRef path, uint64_t mostBytes);

/// These read and decode a file.
llvm::Expected<std::string> readText(llvm::StringRef path);
llvm::Expected<std::string> readSource(llvm::StringRef path);

} // namespace cudalint
