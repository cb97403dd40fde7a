#include "report/Printable.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

namespace cudalint {
namespace {

constexpr unsigned kTabStop = 4;
constexpr llvm::UTF32 kByteOrderMark = 0xFEFF;
constexpr llvm::StringLiteral kEllipsis = "...";

Glyph asciiGlyph(size_t offset, std::string text) {
  const unsigned width = text.size();
  return {offset, std::move(text), width};
}

/// Reads the glyph at `offset`, which is drawn at `column`, and moves `offset` past it.
Glyph takeGlyph(llvm::StringRef line, size_t& offset, unsigned column) {
  const size_t start = offset++;
  const char first = line[start];
  if (llvm::isPrint(first)) return {start, std::string(1, first), 1};
  if (first == '\t') return asciiGlyph(start, std::string(kTabStop - column % kTabStop, ' '));

  const llvm::UTF8* cursor = line.bytes_begin() + start;
  llvm::UTF32 code = 0;
  if (llvm::convertUTF8Sequence(&cursor, line.bytes_end(), &code, llvm::strictConversion) !=
      llvm::conversionOK)
    return asciiGlyph(start, "<" + llvm::toHex(line.substr(start, 1)) + ">");
  offset = cursor - line.bytes_begin();
  if (code == kByteOrderMark && start == 0) return {start, "", 0};

  const llvm::StringRef character = line.slice(start, offset);
  const int width = llvm::sys::unicode::columnWidthUTF8(character);
  if (width >= 0) return {start, character.str(), static_cast<unsigned>(width)};
  const std::string digits = llvm::utohexstr(code);
  return asciiGlyph(start, "<U+" + std::string(4 - std::min<size_t>(digits.size(), 4), '0') + digits + ">");
}

} // namespace

std::vector<Glyph> glyphsOf(llvm::StringRef line) {
  std::vector<Glyph> glyphs;
  unsigned column = 0;
  for (size_t offset = 0; offset < line.size(); column += glyphs.back().width)
    glyphs.push_back(takeGlyph(line, offset, column));
  return glyphs;
}

std::string printable(llvm::StringRef text) {
  std::string shown;
  for (const Glyph& glyph : glyphsOf(text))
    shown += glyph.text;
  return shown;
}

unsigned displayWidth(llvm::StringRef text) {
  unsigned width = 0;
  for (const Glyph& glyph : glyphsOf(text))
    width += glyph.width;
  return width;
}

std::string abbreviated(llvm::StringRef text, unsigned width) {
  if (displayWidth(text) <= width) return printable(text);
  std::string shown;
  unsigned used = kEllipsis.size();
  for (const Glyph& glyph : glyphsOf(text)) {
    used += glyph.width;
    if (used > width) break;
    shown += glyph.text;
  }
  return shown + kEllipsis.str();
}

std::string padded(llvm::StringRef text, unsigned width) {
  return printable(text) + std::string(width - std::min(width, displayWidth(text)), ' ');
}

} // namespace cudalint
