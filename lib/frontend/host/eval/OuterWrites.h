// What the syntax of code that is not run shows of the variables that it may change.
#pragma once

#include <clang/AST/Expr.h>

#include <vector>

namespace cudalint {

/// The variables from outside some code, and their members, that it may write.
struct OuterWrites {
  std::vector<const clang::Expr*> assigned;
  /// Handed on by reference or by address, to code that may only read them.
  std::vector<const clang::Expr*> lent;
};

OuterWrites outerWritesOf(llvm::ArrayRef<const clang::Stmt*> code,
                          llvm::ArrayRef<clang::ParmVarDecl*> parameters = {});

} // namespace cudalint
