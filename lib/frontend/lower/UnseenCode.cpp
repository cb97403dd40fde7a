#include "frontend/lower/UnseenCode.h"

#include "frontend/index/Spelling.h"
#include "frontend/index/UserFunctions.h"

#include <clang/AST/Decl.h>
#include <llvm/ADT/DenseSet.h>

namespace cudalint {

std::vector<Range> unseenFunctionsOf(ParsedUnit& unit, llvm::ArrayRef<const clang::Decl*> reached) {
  const std::vector<const clang::FunctionDecl*> functions = userFunctionsOf(unit);
  llvm::DenseSet<const clang::Decl*> seen;
  const auto see = [&](const clang::FunctionDecl& function) {
    const clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern();
    seen.insert((pattern != nullptr ? *pattern : function).getCanonicalDecl());
  };
  for (const clang::Decl* declaration : reached)
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration)) see(*function);
  for (const clang::FunctionDecl* function : functions)
    if (!runsOnDevice(*function) && !function->isTemplated()) see(*function);

  std::vector<Range> unseen;
  for (const clang::FunctionDecl* function : functions)
    if (!function->isTemplateInstantiation() && !seen.contains(function->getCanonicalDecl()))
      unseen.push_back(rangeOf(function->getSourceRange(), unit));
  llvm::sort(unseen);
  return unseen;
}

} // namespace cudalint
