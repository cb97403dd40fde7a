#pragma once

#include "report/SourceLines.h"

namespace cudalint::report {

/// A source line, made printable and split around the part that is pointed at.
struct Excerpt {
  std::string before;
  std::string marked;
  std::string after;
};

/// A line wider than `width` columns is cut down to the neighbourhood of the span, with "..." at the cuts.
Excerpt excerptOf(llvm::StringRef line, LineSpan span, unsigned width);

} // namespace cudalint::report
