#include "frontend/index/Spelling.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

constexpr size_t kLongestBriefText = 60;

clang::CharSourceRange exactCharactersOf(clang::SourceRange tokens, const clang::ASTContext& context) {
  return clang::Lexer::makeFileCharRange(clang::CharSourceRange::getTokenRange(tokens),
                                         context.getSourceManager(), context.getLangOpts());
}

clang::CharSourceRange charactersOf(clang::SourceRange tokens, const clang::ASTContext& context) {
  const clang::CharSourceRange exact = exactCharactersOf(tokens, context);
  if (exact.isValid() || tokens.isInvalid()) return exact;
  return exactCharactersOf(context.getSourceManager().getExpansionRange(tokens).getAsRange(), context);
}

} // namespace

Range rangeOf(clang::SourceRange tokens, ParsedUnit& unit) {
  const clang::CharSourceRange characters = charactersOf(tokens, unit.context());
  if (characters.isInvalid()) return Range::at(unit.positionOf(tokens.getBegin()));
  const Position end = unit.positionOf(characters.getEnd());
  return {unit.positionOf(characters.getBegin()), end.line, end.column};
}

std::string textOf(clang::SourceRange tokens, ParsedUnit& unit) {
  const clang::ASTContext& context = unit.context();
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(clang::Lexer::getSourceText(charactersOf(tokens, context), context.getSourceManager(),
                                                context.getLangOpts()),
                    words);
  return llvm::join(words, " ");
}

std::string briefTextOf(const clang::Expr& expression, ParsedUnit& unit) {
  std::string text;
  if (exactCharactersOf(expression.getSourceRange(), unit.context()).isValid() ||
      expression.containsErrors()) {
    text = textOf(expression.getSourceRange(), unit);
  } else {
    llvm::raw_string_ostream stream(text);
    expression.printPretty(stream, nullptr, unit.context().getPrintingPolicy());
    text.resize(std::min(text.size(), text.find('\n')));
  }
  return text.size() > kLongestBriefText ? text.substr(0, kLongestBriefText - 3) + "..." : text;
}

} // namespace cudalint
