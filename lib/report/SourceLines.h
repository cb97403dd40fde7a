#pragma once

#include "report/OutputOptions.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>

#include <vector>

namespace cudalint::report {

/// Reads each file once, and splits it into lines as the compiler numbers them.
class SourceLines {
public:
  explicit SourceLines(SourceReader reader) : reader_(std::move(reader)) {}

  /// Without their line breaks. Empty if the file cannot be read.
  llvm::ArrayRef<std::string> linesOf(llvm::StringRef path);

  /// Nothing if the file cannot be read or has no such line.
  std::optional<llvm::StringRef> lineAt(const Position& position);

private:
  SourceReader reader_;
  llvm::StringMap<std::vector<std::string>> files_;
};

/// The bytes of one line that a range covers, from 0. The end is exclusive.
struct LineSpan {
  size_t begin = 0;
  size_t end = 0;

  bool contains(size_t offset) const { return begin <= offset && offset < end; }
};

/// The part of the range on its first line, which is `line`; at least one byte.
LineSpan firstLineSpan(const Range& range, llvm::StringRef line);

} // namespace cudalint::report
