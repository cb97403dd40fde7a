#include "frontend/host/eval/Mentions.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

/// Follows `a.b[i].c` down to `a`, without going through a pointer.
const clang::Expr* wholeOf(const clang::Expr* place) {
  place = place->IgnoreParens();
  if (const auto* member = dyn_cast<clang::MemberExpr>(place);
      member && !member->isArrow() && llvm::isa<clang::FieldDecl>(member->getMemberDecl()))
    return wholeOf(member->getBase());
  const auto* element = dyn_cast<clang::ArraySubscriptExpr>(place);
  const auto* decay = element ? dyn_cast<clang::ImplicitCastExpr>(element->getBase()) : nullptr;
  return decay && decay->getCastKind() == clang::CK_ArrayToPointerDecay ? wholeOf(decay->getSubExpr())
                                                                        : place;
}

class MentionFinder : public clang::ConstDynamicRecursiveASTVisitor {
public:
  MentionFinder() {
    ShouldVisitImplicitCode = true;
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitImplicitCastExpr(const clang::ImplicitCastExpr* cast) override {
    if (cast->getCastKind() == clang::CK_LValueToRValue ||
        (cast->getCastKind() == clang::CK_NoOp && cast->isGLValue() && cast->getType().isConstQualified()))
      harmless_.insert(wholeOf(cast->getSubExpr()));
    return true;
  }

  bool VisitCallExpr(const clang::CallExpr* call) override {
    harmless_.insert(call->getCallee()->IgnoreParenImpCasts());
    const clang::FunctionDecl* callee = call->getDirectCallee();
    if (callee) mentions.callees.insert(callee);
    mentions.callsIndirectly |= !call->isTypeDependent() && (!callee || mayBeOverridden(*callee));
    return true;
  }

  bool VisitCXXConstructExpr(const clang::CXXConstructExpr* construction) override {
    mentions.callees.insert(construction->getConstructor());
    return true;
  }

  bool VisitCXXDeleteExpr(const clang::CXXDeleteExpr* deletion) override {
    const clang::QualType type = deletion->getDestroyedType();
    const clang::CXXRecordDecl* record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
    if (record && record->hasDefinition() && !record->hasTrivialDestructor() && record->getDestructor())
      mentions.callees.insert(record->getDestructor());
    return true;
  }

  bool VisitMemberExpr(const clang::MemberExpr* member) override {
    if (const auto* variable = dyn_cast<clang::VarDecl>(member->getMemberDecl()))
      mentions.variables[variable] |= !harmless_.contains(member);
    const auto* conversion = dyn_cast<clang::CXXConversionDecl>(member->getMemberDecl());
    if (conversion && conversion->getParent()->isLambda())
      mentions.addressed.insert(conversion->getParent()->getLambdaCallOperator());
    return true;
  }

  bool VisitUnresolvedLookupExpr(const clang::UnresolvedLookupExpr* lookup) override {
    for (const clang::NamedDecl* candidate : lookup->decls())
      if (const clang::FunctionDecl* function = candidate->getAsFunction()) mentions.callees.insert(function);
    return true;
  }

  bool VisitCXXThisExpr(const clang::CXXThisExpr*) override { return mentions.namesThis = true; }

  bool VisitDeclRefExpr(const clang::DeclRefExpr* reference) override {
    const clang::ValueDecl* named = reference->getDecl();
    const bool isHarmless = harmless_.contains(reference) || reference->isNonOdrUse() != clang::NOUR_None;
    if (const auto* function = dyn_cast<clang::FunctionDecl>(named); function && !isHarmless)
      mentions.addressed.insert(function);
    if (const clang::VarDecl* variable = named->getPotentiallyDecomposedVarDecl())
      mentions.variables[variable] |= !isHarmless;
    const clang::CXXRecordDecl* closure = reference->getType()->getAsCXXRecordDecl();
    return !closure || !closure->isLambda() || !lambdas_.insert(closure).second || TraverseDecl(closure);
  }

  Mentions mentions;

private:
  llvm::DenseSet<const clang::Expr*> harmless_;
  llvm::DenseSet<const clang::Decl*> lambdas_;
};

} // namespace

Mentions mentionsIn(const clang::Stmt& code) {
  MentionFinder finder;
  finder.TraverseStmt(&code);
  return std::move(finder.mentions);
}

bool mayBeOverridden(const clang::FunctionDecl& function) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  return method && method->isVirtual() && !method->hasAttr<clang::FinalAttr>() &&
         !method->getParent()->isEffectivelyFinal();
}

} // namespace cudalint
