#include "frontend/parse/TemplateKeywords.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Regex.h>

namespace cudalint {
namespace {

using clang::Token;
namespace tok = clang::tok;

bool selectsMember(const Token& token) { return token.isOneOf(tok::coloncolon, tok::period, tok::arrow); }

std::optional<Token> tokenAfter(clang::SourceLocation location, const clang::CompilerInstance& compiler) {
  const clang::SourceManager& sources = compiler.getSourceManager();
  return clang::Lexer::findNextToken(sources.getSpellingLoc(location), sources, compiler.getLangOpts());
}

/// The last `::name<` or `.name<` between an error and the arguments of the call.
std::optional<clang::SourceLocation> nameAt(clang::SourceLocation error,
                                            const clang::CompilerInstance& compiler) {
  const clang::SourceManager& sources = compiler.getSourceManager();
  std::optional<Token> before =
      clang::Lexer::findPreviousToken(sources.getSpellingLoc(error), sources, compiler.getLangOpts(), false);
  std::optional<clang::SourceLocation> name;
  for (std::optional<Token> token = before ? tokenAfter(before->getLocation(), compiler) : std::nullopt;
       token && !token->isOneOf(tok::l_paren, tok::semi, tok::eof);) {
    const std::optional<Token> next = tokenAfter(token->getLocation(), compiler);
    if (selectsMember(*before) && token->is(tok::raw_identifier) && next && next->is(tok::less))
      name = token->getLocation();
    before = std::exchange(token, next);
  }
  return name;
}

} // namespace

std::set<Position> namesLackingKeyword(ParsedUnit& unit) {
  static const llvm::Regex kSymptom(
      "^missing 'template' keyword|^reference to (overloaded function could not "
      "be resolved|non-static member function must be called)");
  std::set<Position> names;
  for (const CompileError& error : unit.errors())
    if (kSymptom.match(error.message) && unit.isUserCode(error.location))
      if (const std::optional<clang::SourceLocation> name = nameAt(error.location, unit.compiler()))
        names.insert(unit.positionOf(*name));
  return names;
}

void KeywordSupplier::see(const Token& token) {
  const std::set<Position>& names = unit_.setup().namesLackingKeyword;
  if (names.empty()) return;
  clang::Preprocessor& preprocessor = unit_.compiler().getPreprocessor();
  if (defined_ != nullptr)
    preprocessor.appendMacroDirective(std::exchange(defined_, nullptr),
                                      new (preprocessor.getPreprocessorAllocator())
                                          clang::UndefMacroDirective(token.getLocation()));
  if (!selectsMember(token) || !unit_.isUserCode(token.getLocation())) return;
  std::optional<Token> name = tokenAfter(token.getLocation(), unit_.compiler());
  if (!name || name->isNot(tok::raw_identifier) || !names.contains(unit_.positionOf(name->getLocation())))
    return;
  clang::IdentifierInfo* identifier = preprocessor.LookUpIdentifierInfo(*name);
  if (identifier->hasMacroDefinition()) return;
  Token keyword = *name;
  keyword.setKind(tok::kw_template);
  keyword.setIdentifierInfo(preprocessor.getIdentifierInfo("template"));
  clang::MacroInfo* macro = preprocessor.AllocateMacroInfo(name->getLocation());
  macro->setTokens({keyword, *name}, preprocessor.getPreprocessorAllocator());
  macro->setDefinitionEndLoc(name->getLocation());
  preprocessor.appendDefMacroDirective(defined_ = identifier, macro);
}

} // namespace cudalint
