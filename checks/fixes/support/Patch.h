#pragma once

#include "checks/fixes/support/Queries.h"
#include "model/source/Fix.h"

#include <llvm/ADT/Twine.h>

namespace cudalint {

/// Past its semicolon.
size_t endOfStatement(const SyntaxNode& statement);
/// The blanks that start its line.
llvm::StringRef indentationOf(const SyntaxNode& node);
/// One level deeper.
std::string nested(llvm::StringRef lines);

/// Collects the edits of one fix. An edit that cannot be made, as inside a macro's body, voids them all.
class Patch {
public:
  void replace(const SyntaxNode& node, const llvm::Twine& text);
  /// Replaces its name or operator.
  void rename(const SyntaxNode& node, const llvm::Twine& name);
  void wrap(const SyntaxNode& node, const llvm::Twine& before, const llvm::Twine& after);
  void replaceBetween(const SyntaxNode& node, size_t begin, size_t end, const llvm::Twine& text);

  void requireWritten(bool isWritten);

  /// Adds statements around one, indented like it; each text may be empty or have several lines, in which a
  /// tab stands for one level. A body without braces gets them.
  void surround(const SyntaxNode& statement, llvm::StringRef before, llvm::StringRef after);
  /// Replaces a run of statements by lines of the same form.
  void replaceStatements(const SyntaxNode& first, const SyntaxNode& last, llvm::StringRef lines);
  /// For text that is no node's.
  void replaceIn(const SyntaxFile& file, size_t begin, size_t end, const llvm::Twine& text);
  /// Removes the local variables that only replaced text has used, and in turn those that only they used.
  void removeOrphans(const SyntaxNode& function);

  bool isReplaced(const SyntaxNode& node) const;
  /// In order of position; nothing if there are none, or if they are void.
  std::optional<std::vector<Edit>> edits() const;
  const std::string& obstacle() const { return obstacle_; }

private:
  void addBefore(const SyntaxNode& statement, llvm::StringRef lines);
  void addAfter(const SyntaxNode& statement, llvm::StringRef lines);

  std::vector<Edit> edits_;
  std::string obstacle_;
};

} // namespace cudalint
