#include "frontend/lower/EarlyEnds.h"

#include "frontend/index/UserFunctions.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

namespace cudalint {

std::map<clang::SourceLocation, CompileError> functionsThatEndEarly(ParsedUnit& unit) {
  const auto isStrayBrace = [](const CompileError& error) {
    return error.message.starts_with("extraneous closing brace");
  };
  if (llvm::none_of(unit.errors(), isStrayBrace)) return {};
  const clang::BeforeThanCompare<clang::SourceLocation> isBefore(unit.context().getSourceManager());
  std::map<clang::SourceLocation, clang::SourceLocation, decltype(isBefore)> namesByEnd(isBefore);
  for (const clang::FunctionDecl* function : userFunctionsOf(unit))
    namesByEnd.emplace(function->getEndLoc(), function->getLocation());

  llvm::DenseMap<clang::SourceLocation, const CompileError*> firstErrorAfter;
  std::map<clang::SourceLocation, CompileError> found;
  for (const CompileError& error : unit.errors()) {
    if (error.location.isInvalid()) continue;
    const auto next = namesByEnd.lower_bound(error.location);
    if (next == namesByEnd.begin()) continue;
    const clang::SourceLocation name = std::prev(next)->second;
    const auto [first, isFirst] = firstErrorAfter.try_emplace(name, &error);
    if (isStrayBrace(error) && !isFirst) found.try_emplace(name, *first->second);
  }
  return found;
}

} // namespace cudalint
