#include "frontend/parse/ParseLimits.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

namespace tok = clang::tok;

/// Between one `;`, `,` or brace and the next.
constexpr unsigned kMostExpressionTokens = 20'000;
constexpr unsigned kMostScopes = 5'000;
/// With no token of a file between them.
constexpr unsigned kMostMacroTokens = 2'000'000;
/// Of one template.
constexpr unsigned kMostInstantiations = 50'000;

CompileError errorAt(clang::SourceLocation location, const char* format, unsigned limit) {
  return {.location = location, .message = llvm::formatv(format, limit), .origin = location};
}

} // namespace

std::optional<CompileError> ParseLimits::see(clang::Token& token) {
  const clang::SourceLocation location = token.getLocation();
  macroTokens_ = location.isMacroID() ? macroTokens_ + 1 : 0;
  if (macroTokens_ > kMostMacroTokens && !fatalError_)
    fatalError_ =
        errorAt(location, "a macro expands to more than the limit of {0:N} tokens", kMostMacroTokens);
  if (fatalError_) token.setKind(tok::eof);
  if (token.isOneOf(tok::semi, tok::comma, tok::l_brace, tok::r_brace, tok::eof)) {
    expressionTokens_ = 0;
    return std::nullopt;
  }
  if (expressionTokens_ == 0) expressionStart_ = location;
  if (++expressionTokens_ > kMostExpressionTokens) {
    // Brackets stay, or the parser would lose its place.
    if (!token.isOneOf(tok::l_paren, tok::r_paren, tok::l_square, tok::r_square) && !token.isAnnotation())
      token.setKind(tok::unknown);
    if (expressionTokens_ != kMostExpressionTokens + 1) return std::nullopt;
    return errorAt(expressionStart_, "an expression is longer than the limit of {0:N} tokens",
                   kMostExpressionTokens);
  }
  if (!token.isOneOf(tok::kw_if, tok::kw_for, tok::kw_while)) return std::nullopt;
  const clang::Scope* scope = unit_.compiler().getSema().getCurScope();
  if (scope == nullptr || scope->getDepth() <= kMostScopes) return std::nullopt;
  token.setKind(tok::unknown);
  return errorAt(location, "statements nest deeper than the limit of {0:N} scopes", kMostScopes);
}

void ParseLimits::seeInstantiation(const clang::Decl& declaration) {
  const clang::Decl* pattern = nullptr;
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration))
    pattern = function->getTemplateInstantiationPattern();
  else if (const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration))
    pattern = record->getTemplateInstantiationPattern();
  // Libraries such as CuTe have templates that are instantiated more often, and rightly so.
  if (pattern == nullptr || fatalError_ || !unit_.isUserCode(pattern->getLocation()) ||
      ++instantiations_[pattern] <= kMostInstantiations)
    return;
  fatalError_ = errorAt(pattern->getLocation(), "a template has more than the limit of {0:N} instantiations",
                        kMostInstantiations);
  // Those that are still pending then fail at once.
  unit_.compiler().getLangOpts().InstantiationDepth = 0;
}

} // namespace cudalint
