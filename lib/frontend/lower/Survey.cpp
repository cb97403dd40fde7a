#include "frontend/lower/Survey.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

/// Whether a type is written with a typedef that Clang could not make sense of.
bool isGuessed(clang::QualType type) {
  struct Finder final : clang::ConstDynamicRecursiveASTVisitor {
    bool VisitTypedefType(const clang::TypedefType* alias) override {
      return !alias->getDecl()->isInvalidDecl() && TraverseType(alias->desugar());
    }
  };
  return !Finder().TraverseType(type);
}

bool isGuessedArgument(const clang::TemplateArgumentLoc& written) {
  const clang::TemplateArgument& argument = written.getArgument();
  return argument.getKind() == clang::TemplateArgument::Type && isGuessed(argument.getAsType());
}

bool hasIntArgument(const clang::FunctionDecl& instantiation) {
  return llvm::any_of(instantiation.getTemplateSpecializationArgs()->asArray(), [](const auto& argument) {
    return argument.getKind() == clang::TemplateArgument::Type &&
           argument.getAsType()->getPointeeOrArrayElementType()->isSpecificBuiltinType(
               clang::BuiltinType::Int);
  });
}

class Surveyor final : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit Surveyor(ParsedUnit& unit) : unit_(unit) { ShouldVisitTemplateInstantiations = hasErrors(); }

  Survey run() {
    for (const clang::Decl* declaration : unit_.topLevelDeclarations())
      TraverseDecl(declaration);
    findMisrecovered();
    return std::move(survey_);
  }

  bool TraverseDecl(const clang::Decl* declaration) override {
    if (declaration == nullptr) return true;
    const bool mayHoldUserCode = llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration);
    if (!mayHoldUserCode && !unit_.isUserCode(declaration->getLocation())) return true;
    const llvm::SaveAndRestore scope(function_,
                                     function_ ? function_ : dyn_cast<clang::FunctionDecl>(declaration));
    return clang::ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(const clang::FunctionDecl* function) override {
    if (!function->doesThisDeclarationHaveABody() || function->isTemplateInstantiation()) return true;
    if (function->hasAttr<clang::CUDAGlobalAttr>())
      survey_.kernels.push_back(function);
    else if (function->hasAttr<clang::CUDADeviceAttr>() && !function->isTemplated())
      survey_.deviceFunctions.push_back(function);
    return true;
  }

  bool VisitCXXRecordDecl(const clang::CXXRecordDecl* record) override {
    if (record->isThisDeclarationADefinition() && record->getDeclContext()->isFileContext() &&
        record->getTemplateInstantiationPattern() == nullptr && !record->isInvalidDecl())
      survey_.classes.push_back(record);
    return true;
  }

  bool VisitOverloadExpr(const clang::OverloadExpr* name) override {
    if (hasErrors() && llvm::any_of(name->template_arguments(), isGuessedArgument)) return true;
    for (const clang::NamedDecl* candidate : name->decls())
      if (const auto* generic = dyn_cast<clang::FunctionTemplateDecl>(candidate->getUnderlyingDecl()))
        survey_.mentions[generic->getCanonicalDecl()].push_back({name, function_});
    return true;
  }

  bool VisitCallExpr(const clang::CallExpr* call) override {
    if (hasErrors() && llvm::any_of(call->arguments(), [](const clang::Expr* argument) {
          return isGuessed(argument->IgnoreParenImpCasts()->getType());
        }))
      guessedCallees_.insert(call->getCallee()->IgnoreParenImpCasts());
    return true;
  }

  bool VisitDeclRefExpr(const clang::DeclRefExpr* name) override {
    const auto* callee = dyn_cast<clang::FunctionDecl>(name->getDecl());
    if (!hasErrors() || callee == nullptr || callee->getPrimaryTemplate() == nullptr ||
        !hasIntArgument(*callee))
      return true;
    const bool guessed =
        guessedCallees_.contains(name) || llvm::any_of(name->template_arguments(), isGuessedArgument);
    requests_[callee->getCanonicalDecl()].push_back(
        {function_ ? function_->getCanonicalDecl() : nullptr, guessed});
    return true;
  }

private:
  struct Request {
    const clang::FunctionDecl* caller;
    bool isGuessed;
  };

  bool hasErrors() const { return !unit_.errors().empty(); }

  /// A guess passes from a launcher's instantiation on to its kernel's.
  void findMisrecovered() {
    const auto isUnsound = [&](const Request& request) {
      return request.isGuessed || survey_.misrecovered.contains(request.caller);
    };
    for (bool grew = true; std::exchange(grew, false);)
      for (const auto& [callee, requests] : requests_)
        if (llvm::all_of(requests, isUnsound)) grew |= survey_.misrecovered.insert(callee).second;
  }

  ParsedUnit& unit_;
  Survey survey_;
  const clang::FunctionDecl* function_ = nullptr;
  llvm::DenseSet<const clang::Expr*> guessedCallees_;
  /// For each instantiation that has `int` among its arguments, who named it.
  llvm::DenseMap<const clang::FunctionDecl*, std::vector<Request>> requests_;
};

} // namespace

Survey surveyUserCode(ParsedUnit& unit) { return Surveyor(unit).run(); }

} // namespace cudalint
