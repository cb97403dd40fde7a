#include "frontend/host/eval/OuterWrites.h"

#include <clang/AST/ExprCXX.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

/// Follows `a.b.c` down to `a`, or to `this`. Null for anything that takes a computation to find.
const clang::Expr* rootOf(const clang::Expr* place) {
  place = place->IgnoreParens();
  if (const auto* member = dyn_cast<clang::MemberExpr>(place))
    return llvm::isa<clang::FieldDecl>(member->getMemberDecl()) ? rootOf(member->getBase()->IgnoreImpCasts())
                                                                : nullptr;
  return llvm::isa<clang::DeclRefExpr, clang::CXXThisExpr>(place) ? place : nullptr;
}

const clang::Expr* targetOf(const clang::Stmt& statement) {
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(&statement))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(&statement))
    return unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
  const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(&statement);
  return call && call->isAssignmentOp() ? call->getArg(0) : nullptr;
}

/// Notes each use of a place that is not known to be a read.
class WriteFinder {
public:
  explicit WriteFinder(llvm::ArrayRef<clang::ParmVarDecl*> parameters) { inner_.insert_range(parameters); }

  void visit(const clang::Stmt* statement) {
    if (!statement || llvm::isa<clang::UnaryExprOrTypeTraitExpr>(statement)) return;
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement))
      inner_.insert_range(declarations->decls());
    if (const auto* cast = dyn_cast<clang::ImplicitCastExpr>(statement);
        cast && (cast->getCastKind() == clang::CK_LValueToRValue || cast->getType().isConstQualified()) &&
        rootOf(cast->getSubExpr()))
      return;
    if (const auto* place = dyn_cast<clang::Expr>(statement); place && rootOf(place)) {
      if (isOuterAndWritable(*place))
        (targets_.contains(place) ? writes.assigned : writes.lent).push_back(place);
      return;
    }
    if (const clang::Expr* target = targetOf(*statement)) targets_.insert(target);
    // A lambda's variables are not bound until it is called.
    if (llvm::isa<clang::LambdaExpr>(statement)) return;
    for (const clang::Stmt* child : statement->children())
      visit(child);
  }

  OuterWrites writes;

private:
  bool isOuterAndWritable(const clang::Expr& place) const {
    const clang::QualType type = place.getType();
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    const bool isPlain = type->isIntegralOrEnumerationType() ||
                         (record && record->hasDefinition() && record->isTriviallyCopyable());
    if (!place.isLValue() || type.isConstQualified() || !isPlain) return false;
    const auto* root = dyn_cast<clang::DeclRefExpr>(rootOf(&place));
    return !root || (llvm::isa<clang::VarDecl>(root->getDecl()) && !inner_.contains(root->getDecl()));
  }

  llvm::SmallPtrSet<const clang::Decl*, 16> inner_;
  llvm::SmallPtrSet<const clang::Expr*, 16> targets_;
};

} // namespace

OuterWrites outerWritesOf(llvm::ArrayRef<const clang::Stmt*> code,
                          llvm::ArrayRef<clang::ParmVarDecl*> parameters) {
  WriteFinder finder(parameters);
  for (const clang::Stmt* statement : code)
    finder.visit(statement);
  return std::move(finder.writes);
}

} // namespace cudalint
