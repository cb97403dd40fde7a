#include "frontend/setup/RawTokens.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

namespace cudalint {

void forEachRawToken(const std::string& source, llvm::function_ref<bool(const RawToken&)> visit) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  clang::Lexer lexer(clang::SourceLocation(), language, source.data(), source.data(),
                     source.data() + source.size());
  lexer.SetCommentRetentionState(true);
  bool startsLine = false;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
    const llvm::StringRef text(lexer.getBufferLocation() - token.getLength(), token.getLength());
    const bool isComment = token.is(clang::tok::comment);
    startsLine |= token.isAtStartOfLine();
    if (!visit({text, isComment, !isComment && std::exchange(startsLine, false)})) return;
  }
}

} // namespace cudalint
