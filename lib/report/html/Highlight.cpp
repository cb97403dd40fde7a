#include "report/html/Highlight.h"

#include "report/Wording.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint::report {
namespace {

constexpr llvm::StringLiteral kKeywords[] = {
    "auto",     "bool",     "break",    "case",   "char",   "class",     "const",    "constexpr",
    "continue", "do",       "double",   "else",   "enum",   "extern",    "false",    "float",
    "for",      "if",       "inline",   "int",    "long",   "namespace", "nullptr",  "return",
    "short",    "size_t",   "sizeof",   "static", "struct", "switch",    "template", "true",
    "typedef",  "typename", "unsigned", "using",  "void",   "volatile",  "while"};
constexpr llvm::StringLiteral kBuiltins[] = {"blockDim", "blockIdx",  "dim3",
                                             "gridDim",  "threadIdx", "warpSize"};

struct Token {
  size_t length = 0;
  /// Empty for plain text.
  llvm::StringRef selector;
};

Token wordAt(llvm::StringRef text) {
  if (llvm::isDigit(text.front()))
    return {text.take_while([](char c) { return isWordCharacter(c) || c == '.' || c == '\''; }).size(),
            "i.number"};
  const llvm::StringRef word = text.take_front(1 + text.drop_front().take_while(isWordCharacter).size());
  if (word.starts_with("#") || llvm::is_contained(kKeywords, word)) return {word.size(), "i.keyword"};
  if (word.starts_with("__") || llvm::is_contained(kBuiltins, word)) return {word.size(), "i.builtin"};
  return {word.size(), ""};
}

Token literalAt(llvm::StringRef text) {
  size_t end = 1;
  while (end < text.size() && text[end] != text.front())
    end += text[end] == '\\' ? 2 : 1;
  return {std::min(end + 1, text.size()), "i.string"};
}

/// The token that `text` starts with. Updates whether a block comment is open.
Token nextToken(llvm::StringRef text, bool& inComment) {
  if (inComment || text.starts_with("/*")) {
    const size_t close = text.find("*/", inComment ? 0 : 2);
    inComment = close == llvm::StringRef::npos;
    return {inComment ? text.size() : close + 2, "i.comment"};
  }
  if (text.starts_with("//")) return {text.size(), "i.comment"};
  if (text.front() == '"' || text.front() == '\'') return literalAt(text);
  if (text.front() == '#' || isWordCharacter(text.front())) return wordAt(text);
  // The bytes of a character that is not ASCII stay together.
  return {std::max<size_t>(text.take_until([](char c) { return llvm::isASCII(c); }).size(), 1), ""};
}

Html highlightedPart(llvm::StringRef line, LineSpan part, bool inComment) {
  Html html;
  for (size_t offset = 0; offset < part.end;) {
    const Token token = nextToken(line.substr(offset), inComment);
    const llvm::StringRef text =
        line.slice(std::max(offset, part.begin), std::min(offset + token.length, part.end));
    if (!text.empty()) html += token.selector.empty() ? Html(text) : tag(token.selector, {text});
    offset += token.length;
  }
  return html;
}

} // namespace

bool endsInComment(llvm::StringRef line, bool startsInComment) {
  bool inComment = startsInComment;
  while (!line.empty())
    line = line.substr(nextToken(line, inComment).length);
  return inComment;
}

Html highlighted(const Excerpt& excerpt, bool startsInComment) {
  const std::string line = excerpt.before + excerpt.marked + excerpt.after;
  const LineSpan mark{excerpt.before.size(), excerpt.before.size() + excerpt.marked.size()};
  Html html = highlightedPart(line, {0, mark.begin}, startsInComment);
  if (!excerpt.marked.empty()) html += tag("mark", {highlightedPart(line, mark, startsInComment)});
  html += highlightedPart(line, {mark.end, line.size()}, startsInComment);
  return html;
}

} // namespace cudalint::report
