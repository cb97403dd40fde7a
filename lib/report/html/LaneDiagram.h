#pragma once

#include "report/LaneMap.h"
#include "report/html/Html.h"

#include <llvm/ADT/StringMap.h>

namespace cudalint::report {

/// Draws a page's diagrams. Instantiations of a template repeat a few patterns many times, so each distinct
/// drawing is written once and referred to after that.
class LaneDiagrams {
public:
  /// A figure with its caption, which starts with `title`.
  Html figureOf(const LaneMap& map, const Html& title);

private:
  llvm::StringMap<size_t> numberOfDrawing_;
};

} // namespace cudalint::report
