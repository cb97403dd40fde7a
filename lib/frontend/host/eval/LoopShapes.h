// What the syntax of a loop shows of the turns that are not run.
#pragma once

#include <clang/AST/Expr.h>

#include <optional>

namespace cudalint {

/// A loop of any kind.
struct LoopParts {
  const clang::Stmt* whole = nullptr;
  const clang::Expr* condition = nullptr;
  const clang::Expr* increment = nullptr;
  const clang::Stmt* variable = nullptr;
  const clang::Stmt* body = nullptr;
  bool testsLast = false;
  /// As in `while (int n = next())`.
  const clang::Stmt* testedVariable = nullptr;
};

/// The variable that the expression merely names, or null.
const clang::Decl* variableIn(const clang::Expr* expression);

/// As in `while (p < n) p *= 2`, which is over in a few turns.
bool onlyScales(const LoopParts& parts);

/// `while (size % multiple != 0) size++`, or the same with a mask of the low bits.
struct Rounding {
  const clang::Expr* size = nullptr;
  const clang::BinaryOperator* remainder = nullptr;
};
std::optional<Rounding> roundingOf(const LoopParts& loop);

/// Whether a `break` or a `goto` may end the loop that has this body.
bool mayBreak(const clang::Stmt& body);
bool mayReturn(const clang::Stmt& body);
bool mayJump(const clang::Stmt& body);

} // namespace cudalint
