// Where code names an invalid declaration, Clang often reports nothing more: it drops the statement, or picks
// another overload. The tree shows no trace of that, so such names are looked for among the tokens.
#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <llvm/ADT/DenseMap.h>

namespace clang {
class DeclContext;
class NamedDecl;
} // namespace clang

namespace cudalint {

class DroppedUses {
public:
  explicit DroppedUses(ParsedUnit& unit);

  /// An invalid declaration whose name is in `text`, where the tree of `declaration` shows no other meaning.
  const clang::NamedDecl* findIn(const clang::Decl& declaration, clang::SourceRange text) const;

private:
  void collectInvalid(const clang::DeclContext& scope);

  ParsedUnit& unit_;
  llvm::DenseMap<const clang::IdentifierInfo*, std::vector<const clang::NamedDecl*>> invalid_;
  /// The tokens that spell one of those names, in order.
  std::vector<WrittenName> suspects_;
};

} // namespace cudalint
