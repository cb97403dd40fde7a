#include "frontend/host/GlobalUses.h"

#include "frontend/host/eval/Mentions.h"
#include "frontend/index/UserFunctions.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace cudalint {
namespace {

class InitializerCollector : public clang::DynamicRecursiveASTVisitor {
public:
  explicit InitializerCollector(std::vector<const clang::Expr*>& found) : found_(found) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitVarDecl(clang::VarDecl* variable) override {
    if (variable->hasGlobalStorage() && variable->getInit()) found_.push_back(variable->getInit());
    return true;
  }

  bool VisitFieldDecl(clang::FieldDecl* field) override {
    if (const clang::Expr* initializer = field->getInClassInitializer()) found_.push_back(initializer);
    return true;
  }

private:
  std::vector<const clang::Expr*>& found_;
};

} // namespace

GlobalUses::GlobalUses(const LinkedUnits& units) : units_(units) {
  for (ParsedUnit* unit : units.all()) {
    InitializerCollector collector(initializers_);
    for (clang::Decl* declaration : unit->topLevelDeclarations())
      if (units.isUserCode(*declaration)) collector.TraverseDecl(declaration);
    for (const clang::FunctionDecl* function : userFunctionsOf(*unit)) {
      if (function->isDependentContext() || !runsOnHost(*function)) continue;
      hasMain_ |= function->isMain();
      if (mayBeOverridden(*function) || llvm::isa<clang::CXXDestructorDecl>(function) ||
          function->getOverloadedOperator() == clang::OO_Call)
        indirectCallees_.insert(function);
      note(*function->getBody());
      if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(function))
        for (const clang::CXXCtorInitializer* member : constructor->inits())
          note(*member->getInit());
    }
  }
  for (const clang::Expr* initializer : initializers_)
    note(*initializer);
}

void GlobalUses::note(const clang::Stmt& code) {
  const Mentions mentions = mentionsIn(code);
  for (const auto& [variable, mayWrite] : mentions.variables)
    if (mayWrite && variable->hasGlobalStorage())
      written_.insert(units_.identityOf(*variable).getCanonicalDecl());
  indirectCallees_.insert_range(mentions.addressed);
  callsOutOfSight_ |= llvm::any_of(mentions.callees, [&](const clang::FunctionDecl* callee) {
    return !callee->isImplicit() && !callee->isDefaulted() && runsOnHost(*callee) &&
           units_.isUserCode(*callee->getFirstDecl()) && !units_.definitionOf(*callee);
  });
}

bool GlobalUses::mayChange(const clang::VarDecl& variable) const {
  return written_.contains(variable.getCanonicalDecl()) || variable.getType().isVolatileQualified() ||
         (variable.isExternallyVisible() && (!hasMain_ || callsOutOfSight_));
}

} // namespace cudalint
