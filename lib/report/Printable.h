// Source text and file names may hold any bytes. Nothing reaches a terminal or a page but through these.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace cudalint {

/// How one character, or one byte that is not UTF-8, is shown.
struct Glyph {
  /// Where it starts in the original text.
  size_t offset = 0;
  /// The character itself, spaces for a tab, `<U+001B>` for a control character or `<FF>` for a stray byte.
  std::string text;
  /// In terminal columns.
  unsigned width = 0;
};

std::vector<Glyph> glyphsOf(llvm::StringRef line);

/// Valid UTF-8 on one line, with no control character.
std::string printable(llvm::StringRef text);

/// The terminal columns that `printable(text)` takes.
unsigned displayWidth(llvm::StringRef text);

/// `printable(text)`, cut to at most `width` columns with "..." at the end.
std::string abbreviated(llvm::StringRef text, unsigned width);

/// `printable(text)`, with spaces after it up to `width` columns.
std::string padded(llvm::StringRef text, unsigned width);

} // namespace cudalint
