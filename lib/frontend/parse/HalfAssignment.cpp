#include "frontend/parse/HalfAssignment.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclContextInternals.h>

namespace cudalint {
namespace {

void hideIfRawAssignment(clang::CXXMethodDecl& method) {
  if (method.getOverloadedOperator() != clang::OO_Equal || method.getNumParams() != 1 || !method.isDefined())
    return;
  const clang::TagDecl* source = method.getParamDecl(0)->getType().getNonReferenceType()->getAsTagDecl();
  if (source == nullptr) return;
  const clang::NamedDecl* named = source->getTypedefNameForAnonDecl();
  if (named == nullptr) named = source;
  if (!llvm::is_contained({"__half2_raw", "__nv_bfloat162_raw"}, named->getName())) return;
  if (clang::StoredDeclsMap* names = method.getParent()->getLookupPtr())
    for (clang::FunctionDecl* declared : method.redecls())
      (*names)[method.getDeclName()].remove(declared);
}

} // namespace

void hideRawHalfAssignment(clang::Decl& declaration) {
  if (auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&declaration))
    hideIfRawAssignment(*method);
  else if (auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration))
    for (clang::CXXMethodDecl* member : record->methods())
      hideIfRawAssignment(*member);
}

} // namespace cudalint
