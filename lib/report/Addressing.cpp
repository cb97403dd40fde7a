#include "report/Addressing.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::report {
namespace {

/// A character's code units are counted at its first byte.
unsigned unitsStartedBy(unsigned char byte) { return (byte & 0xc0) == 0x80 ? 0 : byte >= 0xf0 ? 2 : 1; }

} // namespace

std::string uriOf(llvm::StringRef path) {
  std::string uri = path.starts_with("/") ? "file://" : "";
  for (const char character : path)
    if (llvm::isAlnum(character) || llvm::StringRef("/-._~").contains(character))
      uri += character;
    else
      uri += '%' + llvm::toHex(llvm::StringRef(&character, 1));
  return uri;
}

std::optional<std::string> pathOfUri(llvm::StringRef uri) {
  if (!uri.consume_front_insensitive("file:")) return std::nullopt;
  if (uri.consume_front("//")) uri = uri.substr(uri.find('/'));
  if (!uri.starts_with("/")) return std::nullopt;
  std::string path;
  for (size_t at = 0; at < uri.size(); ++at) {
    uint8_t byte = uri[at];
    if (byte == '%' && at + 2 < uri.size() && llvm::tryGetHexFromNibbles(uri[at + 1], uri[at + 2], byte))
      at += 2;
    path += static_cast<char>(byte);
  }
  return path;
}

size_t utf16OffsetOf(llvm::StringRef line, size_t byteOffset) {
  size_t units = 0;
  for (const char byte : line.take_front(byteOffset))
    units += unitsStartedBy(byte);
  return units;
}

size_t byteOffsetOf(llvm::StringRef line, size_t utf16Offset) {
  size_t units = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    units += unitsStartedBy(line[at]);
    if (units > utf16Offset) return at;
  }
  return line.size();
}

} // namespace cudalint::report
