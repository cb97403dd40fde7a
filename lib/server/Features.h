// What the editor is shown of a document's result.
#pragma once

#include "server/Document.h"

namespace cudalint::lsp {

inline constexpr llvm::StringLiteral kFixAllKind = "source.fixAll.cudalint";
inline constexpr llvm::StringLiteral kFixAllCommand = "cudalint.fixAll";
inline constexpr llvm::StringLiteral kEditCommand = "cudalint.applyEdit";

llvm::json::Value diagnosticOf(const Finding& finding, Places& places);

/// By canonical path. The document's own is always there, and has the failures too.
std::map<std::string, llvm::json::Array> diagnosticsOf(const LintResult& result, const Document& document);

/// What the accesses under the cursor cost, if there are any.
std::optional<protocol::Hover> hoverAt(const protocol::Position& position, const LintResult& result,
                                       const Document& document);

struct EditRules {
  /// The client can refuse an edit that was made for an older version.
  bool isVersioned = false;
  /// Whether another file is open, so that its text may not be that on the disk.
  std::function<bool(const std::string& file)> isOpen;
};

/// A fix and a suppression for each finding on the lines of `range`.
llvm::json::Array quickFixesIn(const protocol::Range& range, const LintResult& result,
                               const Document& document, const EditRules& rules);

/// The action that applies all safe fixes: through the command, or with their edit at hand.
llvm::json::Value fixAllByCommand(const Document& document);
llvm::json::Value fixAllByEdit(llvm::json::Value edit);

/// For a client that knows no other form of action.
llvm::json::Array asCommands(llvm::json::Array actions);

/// The edit that turns the document's text into `text`.
llvm::json::Value editTowards(llvm::StringRef text, const Document& document, const EditRules& rules);

} // namespace cudalint::lsp
