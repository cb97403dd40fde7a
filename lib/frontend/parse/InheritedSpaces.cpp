#include "frontend/parse/InheritedSpaces.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

namespace cudalint {
namespace {

std::vector<llvm::StringRef> spacesOf(const clang::Decl& declaration) {
  std::vector<llvm::StringRef> spaces;
  const clang::FunctionDecl* function = declaration.getAsFunction();
  if (function == nullptr || function->isDefined()) return spaces;
  if (function->hasAttr<clang::CUDAGlobalAttr>()) spaces.emplace_back("global");
  if (function->hasAttr<clang::CUDAHostAttr>()) spaces.emplace_back("host");
  if (function->hasAttr<clang::CUDADeviceAttr>()) spaces.emplace_back("device");
  return spaces;
}

/// The first argument of a diagnostic that is of this kind, as Clang stores it; else 0.
std::uint64_t rawArgument(const clang::Diagnostic& error, clang::DiagnosticsEngine::ArgumentKind kind) {
  for (unsigned i = 0; i < error.getNumArgs(); ++i)
    if (error.getArgKind(i) == kind) return error.getRawArg(i);
  return 0;
}

} // namespace

std::vector<llvm::StringRef> spacesToInherit(const clang::Diagnostic& error) {
  using Engine = clang::DiagnosticsEngine;
  // NOLINTBEGIN(performance-no-int-to-ptr): a diagnostic keeps its pointers as integers.
  if (error.getID() == clang::diag::err_cuda_ovl_target) {
    const auto* earlier = reinterpret_cast<const clang::NamedDecl*>(rawArgument(error, Engine::ak_nameddecl));
    return earlier != nullptr ? spacesOf(*earlier) : std::vector<llvm::StringRef>();
  }
  if (error.getID() != clang::diag::err_member_decl_does_not_match) return {};
  const auto* scope = reinterpret_cast<const clang::DeclContext*>(rawArgument(error, Engine::ak_declcontext));
  // NOLINTEND(performance-no-int-to-ptr)
  if (scope == nullptr) return {};
  const auto name =
      clang::DeclarationName::getFromOpaqueInteger(rawArgument(error, Engine::ak_declarationname));
  for (const clang::NamedDecl* member : scope->lookup(name))
    if (auto spaces = spacesOf(*member); !spaces.empty()) return spaces;
  return {};
}

void SpaceSupplier::see(const clang::Token& token) {
  if (spaces_.empty()) return;
  clang::Sema& sema = unit_.compiler().getSema();
  if (isSupplying_) {
    // The function has been declared once the parser is in its body.
    if (!sema.CurContext->isFunctionOrMethod() && token.isNot(clang::tok::semi)) return;
    sema.PragmaAttributeStack.pop_back();
    isSupplying_ = false;
  }
  const clang::SourceLocation location = token.getLocation();
  if (!unit_.isUserCode(location)) return;
  const auto wanted = spaces_.find(unit_.positionOf(location));
  if (wanted == spaces_.end()) return;
  sema.PragmaAttributeStack.push_back({location, nullptr, {}});
  for (const llvm::StringRef space : wanted->second) {
    clang::ParsedAttr* attribute = attributes_.create(sema.PP.getIdentifierInfo(space), location, {}, nullptr,
                                                      0, clang::ParsedAttr::Form::GNU());
    attribute->setIsPragmaClangAttribute();
    sema.PragmaAttributeStack.back().Entries.push_back(
        {location, attribute, {clang::attr::SubjectMatchRule_function}, /*IsUsed=*/true});
  }
  isSupplying_ = true;
}

} // namespace cudalint
