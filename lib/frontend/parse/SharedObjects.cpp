#include "frontend/parse/SharedObjects.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

namespace cudalint {
namespace {

constexpr llvm::StringLiteral disguise = "cudalint_shared";

bool mayHaveConstructor(const clang::VarDecl& variable) {
  const clang::Type* element = variable.getType()->getBaseElementTypeUnsafe();
  return variable.isStaticLocal() && (element->isDependentType() || element->isRecordType());
}

bool isDisguised(const clang::VarDecl& variable) {
  return llvm::any_of(variable.specific_attrs<clang::AnnotateAttr>(),
                      [](const clang::AnnotateAttr* note) { return note->getAnnotation() == disguise; });
}

void adjustVariable(clang::VarDecl& variable) {
  clang::ASTContext& context = variable.getASTContext();
  if (variable.isTemplated()) {
    if (!variable.hasAttr<clang::CUDASharedAttr>() || !mayHaveConstructor(variable)) return;
    variable.dropAttr<clang::CUDASharedAttr>();
    variable.addAttr(clang::CUDADeviceAttr::CreateImplicit(context));
    variable.addAttr(clang::AnnotateAttr::CreateImplicit(context, disguise, nullptr, 0));
  } else if (isDisguised(variable)) {
    variable.dropAttrs<clang::CUDADeviceAttr, clang::AnnotateAttr>();
    variable.addAttr(clang::CUDASharedAttr::CreateImplicit(context));
  }
}

} // namespace

clang::VarDecl* findVariable(const clang::DeclContext& context, clang::SourceLocation location) {
  for (clang::Decl* member : context.decls())
    if (member->getLocation() == location) return llvm::dyn_cast<clang::VarDecl>(member);
  return nullptr;
}

void adjustSharedObjects(clang::Decl& declaration) {
  if (auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
    adjustVariable(*variable);
  } else if (auto* generic = llvm::dyn_cast<clang::TemplateDecl>(&declaration)) {
    if (clang::Decl* pattern = generic->getTemplatedDecl()) adjustSharedObjects(*pattern);
  } else if (auto* scope = llvm::dyn_cast<clang::DeclContext>(&declaration)) {
    for (clang::Decl* member : scope->decls())
      adjustSharedObjects(*member);
  }
}

} // namespace cudalint
