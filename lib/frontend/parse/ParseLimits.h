// Clang takes quadratic time over some inputs and exponential time over others. These bounds lie far above
// real code, and are counts, so that they give the same answer everywhere.
#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <llvm/ADT/DenseMap.h>

namespace clang {
class Token;
} // namespace clang

namespace cudalint {

class ParseLimits {
public:
  explicit ParseLimits(ParsedUnit& unit) : unit_(unit) {}

  /// Spoils the token if a limit is passed, so that the parser gives up its statement or the file. Returns
  /// the error of a statement.
  std::optional<CompileError> see(clang::Token& token);
  void seeInstantiation(const clang::Decl& declaration);

  /// Present once the whole file has been given up.
  const std::optional<CompileError>& fatalError() const { return fatalError_; }

private:
  ParsedUnit& unit_;
  clang::SourceLocation expressionStart_;
  unsigned expressionTokens_ = 0;
  unsigned macroTokens_ = 0;
  llvm::DenseMap<const clang::Decl*, unsigned> instantiations_;
  std::optional<CompileError> fatalError_;
};

} // namespace cudalint
