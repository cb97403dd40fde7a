#pragma once

#include "driver/Lint.h"
#include "report/SourceLines.h"
#include "server/Protocol.h"

namespace cudalint::lsp {

/// A file that is open in the editor.
struct Document {
  /// As the client spells it.
  std::string uri;
  std::string path;
  std::string text;
  int64_t version = 0;

  /// `base`, for this text alone.
  LintRequest requestFrom(const LintRequest& base) const;
};

/// Converts between cudalint's positions and the protocol's, in a document and in the files around it.
class Places {
public:
  explicit Places(const Document& document);

  bool isInDocument(const Position& position) const;
  std::string uriOf(const std::string& file) const;
  protocol::Range rangeOf(const Range& range);
  /// Invalid if `position` is negative.
  Position positionOf(const protocol::Position& position);
  llvm::StringRef lineAt(const Position& position) { return lines_.lineAt(position).value_or(""); }

private:
  protocol::Position pointOf(const Position& position);
  /// The code units that the client counts before a line's text: a byte order mark.
  unsigned hiddenUnitsOf(const Position& position) const;

  const Document& document_;
  std::string canonicalPath_;
  report::SourceLines lines_;
};

} // namespace cudalint::lsp
