// What a kernel needs, and whether a compile error touches any of it.
//
// Clang recovers from errors by dropping statements and by guessing: an unknown type becomes `int`. So a
// declaration is trusted only if it is valid, holds no recovery node, has no error within its text or its own
// instantiation, and uses only declarations that are trusted in turn.
#pragma once

#include "frontend/lower/DroppedUses.h"
#include "frontend/parse/ParsedUnit.h"

#include <llvm/ADT/DenseMap.h>

#include <unordered_map>

namespace cudalint {

struct Reach {
  /// The root, then the functions, variables and types that it uses, at any depth.
  std::vector<const clang::Decl*> declarations;
  /// Set if any of them cannot be trusted.
  std::optional<CompileError> error;
};

class Dependencies {
public:
  explicit Dependencies(ParsedUnit& unit) : unit_(unit), droppedUses_(unit) {}

  Reach reachOf(const clang::Decl& root);
  /// The first error in `range`; else the last one before it; else one that says nothing more is known.
  CompileError likeliestError(clang::SourceRange range);

  struct Node {
    std::vector<const clang::Decl*> uses;
    bool isBroken = false;
  };

private:
  const Node& nodeOf(const clang::Decl& declaration);
  const CompileError* errorIn(const clang::Decl& declaration) const;
  llvm::ArrayRef<std::size_t> errorsWithin(clang::SourceRange range) const;
  void indexNewErrors();

  ParsedUnit& unit_;
  DroppedUses droppedUses_;
  std::unordered_map<const clang::Decl*, Node> nodes_;
  // These hold indices into the unit's errors.
  std::size_t indexedErrors_ = 0;
  llvm::DenseMap<const clang::Decl*, std::size_t> errorOfInstantiation_;
  /// The errors outside instantiated functions, in the order of their origins.
  std::vector<std::size_t> errorsInText_;
};

} // namespace cudalint
