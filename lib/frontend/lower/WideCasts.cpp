#include "frontend/lower/WideCasts.h"

namespace cudalint {

WideCasts::WideCasts(llvm::ArrayRef<const clang::Decl*> declarations, clang::ASTContext& context)
    : context_(context) {
  llvm::SmallVector<clang::Stmt*> pending;
  for (const clang::Decl* declaration : declarations)
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration))
      pending.push_back(function->getBody());
  while (!pending.empty()) {
    clang::Stmt* statement = pending.pop_back_val();
    if (!statement) continue;
    llvm::append_range(pending, statement->children());
    if (auto* cast = llvm::dyn_cast<clang::ExplicitCastExpr>(statement); cast && !changed_.contains(cast))
      widen(*cast);
  }
}

WideCasts::~WideCasts() {
  for (const auto& [cast, operand] : changed_)
    cast->setSubExpr(operand);
}

// The code generator cannot see through a unary plus, and then goes by the type alone.
void WideCasts::widen(clang::ExplicitCastExpr& cast) {
  const bool isOfReference = cast.getCastKind() == clang::CK_LValueBitCast;
  if ((!isOfReference && cast.getCastKind() != clang::CK_BitCast) || cast.isInstantiationDependent() ||
      cast.containsErrors())
    return;
  const clang::QualType target = isOfReference ? cast.getType() : cast.getType()->getPointeeType();
  if (target.isNull() || !target->isObjectType() || target->isIncompleteType()) return;
  const auto unary = [&](clang::UnaryOperatorKind kind, clang::Expr* operand, clang::QualType type) {
    return clang::UnaryOperator::Create(context_, operand, kind, type,
                                        kind == clang::UO_Deref ? clang::VK_LValue : clang::VK_PRValue,
                                        clang::OK_Ordinary, cast.getExprLoc(), false, {});
  };
  clang::Expr* operand = changed_[&cast] = cast.getSubExpr();
  if (!isOfReference) return cast.setSubExpr(unary(clang::UO_Plus, operand, operand->getType()));
  const clang::QualType pointer = context_.getPointerType(target);
  clang::Expr* address = clang::ImplicitCastExpr::Create(
      context_, pointer, clang::CK_BitCast,
      unary(clang::UO_AddrOf, operand, context_.getPointerType(operand->getType())), nullptr,
      clang::VK_PRValue, {});
  cast.setSubExpr(unary(clang::UO_Deref, unary(clang::UO_Plus, address, pointer), target));
}

} // namespace cudalint
