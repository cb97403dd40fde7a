#include "frontend/index/ParsedNames.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>

namespace cudalint {
namespace {

class NameCollector : public clang::DynamicRecursiveASTVisitor {
public:
  bool VisitExpr(clang::Expr* expression) override {
    if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(expression)) {
      names.references.push_back(reference);
      names.places.push_back(reference->getLocation());
    } else if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(expression)) {
      names.places.push_back(member->getMemberLoc());
    } else if (const auto* overloads = llvm::dyn_cast<clang::OverloadExpr>(expression)) {
      names.places.push_back(overloads->getNameLoc());
    }
    return true;
  }

  bool VisitNamedDecl(clang::NamedDecl* declaration) override {
    names.places.push_back(declaration->getLocation());
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable && variable->getPreviousDecl()) names.redeclarations.push_back(variable);
    const bool isConstant =
        variable && variable->hasInit() && variable->getType().isConstQualified() &&
        (variable->isConstexpr() || !variable->hasLocalStorage() || variable->hasConstantInitialization());
    if (declaration->getIdentifier() &&
        (isConstant ||
         llvm::isa<clang::TypedefNameDecl, clang::TagDecl, clang::EnumConstantDecl>(declaration)))
      names.definitions.push_back(declaration);
    return true;
  }

  ParsedNames names;
};

} // namespace

ParsedNames parsedNamesOf(ParsedUnit& unit) {
  NameCollector collector;
  for (clang::Decl* declaration : unit.topLevelDeclarations())
    if (unit.isUserCode(declaration->getLocation())) collector.TraverseDecl(declaration);
  return std::move(collector.names);
}

} // namespace cudalint
