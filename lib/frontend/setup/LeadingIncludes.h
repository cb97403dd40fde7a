#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// A stretch of a file's opening directives that ends with an `#include`, or with the `#endif` around one.
struct IncludeStep {
  /// The directives alone, a line each.
  std::string text;
  /// Where it ends in the file.
  unsigned end = 0;
  /// Where the file's include guard starts, if this ends inside it.
  std::optional<unsigned> openGuard;
};

/// The steps up to the first token that is no directive's, or up to the `#include` of one of `stops`.
std::vector<IncludeStep> leadingIncludesOf(const std::string& source, llvm::ArrayRef<std::string> stops);

} // namespace cudalint
