#pragma once

#include <clang/AST/Expr.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace cudalint {

/// What some code names, with the lambdas that it holds or names.
struct Mentions {
  /// True for those that it may do more with than read.
  llvm::MapVector<const clang::VarDecl*, bool> variables;
  llvm::SetVector<const clang::FunctionDecl*> callees;
  /// Functions that it names other than to call them.
  llvm::SetVector<const clang::FunctionDecl*> addressed;
  bool namesThis = false;
  /// Through a pointer, or a virtual method.
  bool callsIndirectly = false;
};

Mentions mentionsIn(const clang::Stmt& code);

/// Unless it is final, its class does not say which function a call gets to.
bool mayBeOverridden(const clang::FunctionDecl& function);

} // namespace cudalint
