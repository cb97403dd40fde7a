#include "frontend/parse/StaticMembers.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>

namespace cudalint {

bool foldLikeNvcc(const clang::Diagnostic& complaint) {
  if (complaint.getNumArgs() == 0 || complaint.getArgKind(0) != clang::DiagnosticsEngine::ak_nameddecl)
    return false;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how a diagnostic holds a declaration.
  const auto* named = reinterpret_cast<clang::NamedDecl*>(complaint.getRawArg(0));
  const auto* variable = llvm::dyn_cast<clang::VarDecl>(named);
  if (variable == nullptr || !variable->hasInit() || variable->getInit()->containsErrors()) return false;

  // Clang has this rule, but only as a part of imitating Microsoft's compiler.
  auto& options = const_cast<clang::LangOptions&>(variable->getASTContext().getLangOpts());
  const unsigned wasImitating = options.MSVCCompat;
  options.MSVCCompat = 1;
  variable->ensureEvaluatedStmt()->WasEvaluated = false;
  llvm::SmallVector<clang::PartialDiagnosticAt> notes;
  const bool isConstant = variable->checkForConstantInitialization(notes);
  options.MSVCCompat = wasImitating;
  return isConstant;
}

} // namespace cudalint
