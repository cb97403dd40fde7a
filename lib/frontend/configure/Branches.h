// The conditional directives of the user's files, and the code between them, whether it was compiled or not.
#pragma once

#include "model/source/Position.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <deque>
#include <optional>
#include <vector>

namespace cudalint {

struct CodeToken {
  llvm::StringRef text;
  unsigned line = 0;
  unsigned column = 0;
};

struct MacroDefinition {
  llvm::StringRef name;
  std::vector<llvm::StringRef> body;
};

/// What follows an `#if`, `#elif` or `#else`. A whole file is a branch too, the only kind without a parent.
struct Branch {
  Position position;
  unsigned endLine = 0;
  /// On one line.
  std::string directive;
  std::optional<unsigned> parent;
  /// The branch that its `#if` opens.
  unsigned first = 0;
  /// The identifiers in its own condition and in those of the branches before it.
  std::vector<llvm::StringRef> testedNames;
  /// These leave out what is in the branches within it.
  std::vector<CodeToken> code;
  std::vector<MacroDefinition> definitions;

  bool hasLaunch() const;
};

/// A file's directives alone, with each branch's index as its only code.
struct Skeleton {
  std::string file;
  std::string text;
};

class Branches {
public:
  void addFile(const std::string& path, std::string text);

  /// Outer ones come before those within them.
  llvm::ArrayRef<Branch> all() const { return branches_; }
  llvm::ArrayRef<Skeleton> skeletons() const { return skeletons_; }

private:
  /// The branches refer to these.
  std::deque<std::string> texts_;
  std::vector<Branch> branches_;
  std::vector<Skeleton> skeletons_;
};

bool isIdentifier(llvm::StringRef token);

} // namespace cudalint
