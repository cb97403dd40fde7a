// Reads text as people really save it. Every position that cudalint reports refers to the decoded text.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <string>

namespace cudalint {

inline constexpr uint64_t kMostSourceBytes = 64 << 20;
/// For other text, such as a database.
inline constexpr uint64_t kMostTextBytes = 1 << 30;

struct WideEncoding {
  unsigned unitBytes;
  llvm::endianness order;
};

/// Present for UTF-16 and UTF-32.
std::optional<WideEncoding> wideEncodingOf(llvm::StringRef bytes);

/// UTF-8 with LF line ends and the same lines as `bytes`, which may be UTF-8, UTF-16, UTF-32, GBK, Shift-JIS
/// or Latin-1. A byte order mark and a trailing Ctrl-Z are dropped.
std::string decodeText(llvm::StringRef bytes);

/// As decodeText; besides, a no-break space that is outside comments and literals becomes a space.
std::string decodeSource(llvm::StringRef bytes);

/// Whether `bytes` are text in none of the encodings above.
bool isBinary(llvm::StringRef bytes);

/// Fails, naming the file, unless it is a regular one of at most that size.
llvm::Expected<std::string> readBytes(llvm::StringRef path, uint64_t mostBytes);

/// These decode a file. They also fail if it is binary.
llvm::Expected<std::string> readText(llvm::StringRef path);
llvm::Expected<std::string> readSource(llvm::StringRef path);

} // namespace cudalint
