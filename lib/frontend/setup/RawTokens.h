#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace cudalint {

/// A token or a comment, before any preprocessing.
struct RawToken {
  /// Within the source.
  llvm::StringRef text;
  bool isComment = false;
  /// No other token precedes it on its logical line. False for a comment.
  bool startsLine = false;

  bool startsDirective() const { return startsLine && text == "#"; }
};

/// Stops when `visit` returns false.
void forEachRawToken(const std::string& source, llvm::function_ref<bool(const RawToken&)> visit);

} // namespace cudalint
