#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>

namespace cudalint {

/// What reports call a kernel, and what `--kernel` is matched against.
inline std::string nameWithArguments(const clang::FunctionDecl& function) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  function.getNameForDiagnostic(stream, function.getASTContext().getPrintingPolicy(), /*Qualified=*/false);
  return name;
}

} // namespace cudalint
