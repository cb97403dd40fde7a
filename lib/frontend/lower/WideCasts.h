#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <llvm/ADT/MapVector.h>

namespace cudalint {

/// While it lives, a cast to a wider type promises that type's alignment, as it does in nvcc. Clang keeps the
/// alignment of the variable that is cast, and so splits `*(float4*)&tile[i] = v` into four stores.
class WideCasts {
public:
  WideCasts(llvm::ArrayRef<const clang::Decl*> declarations, clang::ASTContext& context);
  WideCasts(const WideCasts&) = delete;
  WideCasts& operator=(const WideCasts&) = delete;
  ~WideCasts();

private:
  void widen(clang::ExplicitCastExpr& cast);

  clang::ASTContext& context_;
  /// Each cast that was changed, with its own operand.
  llvm::MapVector<clang::CastExpr*, clang::Expr*> changed_;
};

} // namespace cudalint
