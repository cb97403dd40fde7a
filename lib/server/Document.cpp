#include "server/Document.h"

#include "frontend/setup/Paths.h"
#include "frontend/setup/SourceText.h"
#include "report/Addressing.h"

#include <llvm/Support/FileSystem.h>

namespace cudalint::lsp {

LintRequest Document::requestFrom(const LintRequest& base) const {
  LintRequest request = base;
  request.forcesExclude = true;
  request.paths.clear();
  // A saved header can be read by the file that includes it, which has its launches.
  if (!llvm::StringRef(path).ends_with(".cu") && llvm::sys::fs::is_regular_file(path)) {
    request.paths = {path};
    request.unsaved = {{path, text}};
  } else {
    request.buffers = {{path, text}};
  }
  return request;
}

Places::Places(const Document& document)
    : document_(document), canonicalPath_(canonicalPath(document.path)), lines_([this](llvm::StringRef path) {
        if (isInDocument({path.str()})) return std::optional(decodeSource(document_.text));
        return llvm::expectedToOptional(readSource(path));
      }) {}

bool Places::isInDocument(const Position& position) const {
  return position.file == document_.path || canonicalPath(position.file) == canonicalPath_;
}

std::string Places::uriOf(const std::string& file) const {
  return isInDocument({file}) ? document_.uri : report::uriOf(file);
}

unsigned Places::hiddenUnitsOf(const Position& position) const {
  return position.line == 1 && isInDocument(position) && document_.text.starts_with("\xef\xbb\xbf") ? 1 : 0;
}

protocol::Position Places::pointOf(const Position& position) {
  const size_t units = report::utf16OffsetOf(lineAt(position), std::max(position.column, 1U) - 1);
  return {static_cast<int>(std::max(position.line, 1U) - 1),
          static_cast<int>(units + hiddenUnitsOf(position))};
}

protocol::Range Places::rangeOf(const Range& range) {
  const Position end =
      range.endLine == 0 ? range.begin : Position{range.begin.file, range.endLine, range.endColumn};
  return {pointOf(range.begin), pointOf(end)};
}

Position Places::positionOf(const protocol::Position& position) {
  if (position.line < 0 || position.character < 0) return {};
  Position place{document_.path, position.line + 1U};
  const int64_t units = int64_t{position.character} - hiddenUnitsOf(place);
  place.column = 1 + report::byteOffsetOf(lineAt(place), std::max<int64_t>(units, 0));
  return place;
}

} // namespace cudalint::lsp
