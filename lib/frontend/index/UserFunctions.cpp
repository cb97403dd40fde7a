#include "frontend/index/UserFunctions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <llvm/ADT/SetVector.h>

namespace cudalint {
namespace {

class FunctionCollector : public clang::DynamicRecursiveASTVisitor {
public:
  FunctionCollector() { ShouldVisitTemplateInstantiations = true; }

  bool TraverseStmt(clang::Stmt*) override { return true; }

  bool VisitFunctionDecl(clang::FunctionDecl* function) override {
    if (function->doesThisDeclarationHaveABody() && function->getBody()) functions.insert(function);
    return true;
  }

  llvm::SetVector<const clang::FunctionDecl*> functions;
};

} // namespace

std::vector<const clang::FunctionDecl*> userFunctionsOf(ParsedUnit& unit) {
  FunctionCollector collector;
  for (clang::Decl* declaration : unit.topLevelDeclarations())
    if (unit.isUserCode(declaration->getLocation())) collector.TraverseDecl(declaration);
  return {collector.functions.begin(), collector.functions.end()};
}

bool runsOnHost(const clang::FunctionDecl& function) {
  return function.hasAttr<clang::CUDAHostAttr>() ||
         (!function.hasAttr<clang::CUDADeviceAttr>() && !function.hasAttr<clang::CUDAGlobalAttr>());
}

bool runsOnDevice(const clang::FunctionDecl& function) {
  const auto* device = function.getAttr<clang::CUDADeviceAttr>();
  return function.hasAttr<clang::CUDAGlobalAttr>() || (device && !device->isImplicit());
}

} // namespace cudalint
