#include "report/Excerpt.h"

#include "report/Printable.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint::report {
namespace {

/// Glyphs `first` up to `last` are shown.
struct Window {
  size_t first = 0;
  size_t last = 0;
};

/// Opens a window at `anchor`: a quarter of the room to the left, then to the right, then what is left over.
Window windowAround(llvm::ArrayRef<Glyph> glyphs, size_t anchor, unsigned width) {
  Window window{anchor, anchor};
  unsigned used = 0;
  const auto growLeft = [&](unsigned limit) {
    while (window.first > 0 && used + glyphs[window.first - 1].width <= limit)
      used += glyphs[--window.first].width;
  };
  growLeft(width / 4);
  while (window.last < glyphs.size() && used + glyphs[window.last].width <= width)
    used += glyphs[window.last++].width;
  growLeft(width);
  return window;
}

} // namespace

Excerpt excerptOf(llvm::StringRef line, LineSpan span, unsigned width) {
  const std::vector<Glyph> glyphs = glyphsOf(line.rtrim(" \t"));
  const size_t anchor =
      llvm::partition_point(glyphs, [&](const Glyph& glyph) { return glyph.offset < span.begin; }) -
      glyphs.begin();
  const Window window = windowAround(glyphs, anchor, width);

  Excerpt excerpt;
  if (window.first > 0) excerpt.before = "...";
  for (const Glyph& glyph : llvm::ArrayRef(glyphs).slice(window.first, window.last - window.first)) {
    std::string& part = glyph.offset < span.begin ? excerpt.before
                        : glyph.offset < span.end ? excerpt.marked
                                                  : excerpt.after;
    part += glyph.text;
  }
  if (window.last < glyphs.size()) excerpt.after += "...";
  return excerpt;
}

} // namespace cudalint::report
