#include "frontend/parse/SourceRepairs.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <optional>
#include <span>

namespace cudalint {
namespace {

namespace tok = clang::tok;

struct RawToken {
  tok::TokenKind kind;
  std::size_t offset;
  std::size_t length;
  bool startsLine;
};

/// The last token is the end of the file, and starts a line.
std::vector<RawToken> tokenize(const std::string& text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  std::vector<RawToken> tokens;
  clang::Token token;
  do {
    lexer.LexFromRawLexer(token);
    const std::size_t end = lexer.getBufferLocation() - text.data();
    tokens.push_back({token.getKind(), end - token.getLength(), token.getLength(),
                      token.isAtStartOfLine() || token.is(tok::eof)});
  } while (token.isNot(tok::eof));
  return tokens;
}

/// Whether `%` followed by `rest` means something in GNU asm: `%0`, `%n0`, `%[name]`, `%=`.
bool isOperandReference(llvm::StringRef rest) {
  if (rest.empty() || !clang::isAsciiIdentifierStart(rest.front())) return true;
  return rest.size() > 1 && (clang::isDigit(rest[1]) || rest[1] == '[');
}

bool isSpecialRegister(llvm::StringRef name) {
  static constexpr llvm::StringLiteral prefixes[] = {
      "lane",   "warpid", "nwarpid", "smid",    "nsmid",    "tid",        "ntid",       "ctaid",
      "nctaid", "gridid", "clock",   "cluster", "ncluster", "globaltime", "total_smem", "dynamic_smem"};
  return llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
}

class Repairer {
public:
  explicit Repairer(std::string& text) : text_(text), tokens_(tokenize(text)) {}

  void run() {
    for (std::size_t i = 0; !is(i, tok::eof); ++i) {
      if (startsDirective(i))
        repairDirective(i);
      else if (is(i, tok::less) || is(i, tok::lessless))
        repairLaunch(i);
      else if (llvm::is_contained({"asm", "__asm", "__asm__"}, spelling(i)))
        repairAsm(i);
    }
  }

private:
  const RawToken& at(std::size_t i) const { return tokens_[std::min(i, tokens_.size() - 1)]; }
  bool is(std::size_t i, tok::TokenKind kind) const { return at(i).kind == kind; }
  bool startsDirective(std::size_t i) const { return is(i, tok::hash) && at(i).startsLine; }
  llvm::StringRef spelling(std::size_t i) const {
    return llvm::StringRef(text_).substr(at(i).offset, at(i).length);
  }
  /// From the start of token `first` to the end of the one before `end`.
  std::span<char> characters(std::size_t first, std::size_t end) {
    return {text_.data() + at(first).offset, text_.data() + at(end - 1).offset + at(end - 1).length};
  }
  std::size_t nextLine(std::size_t i) const {
    do
      ++i;
    while (!at(i).startsLine);
    return i;
  }

  void repairDirective(std::size_t hash) {
    const std::size_t end = nextLine(hash);
    if (end == hash + 1) return;
    const llvm::StringRef name = spelling(hash + 1);
    const bool isUnroll = name == "pragma" && llvm::is_contained({"unroll", "nounroll"}, spelling(hash + 2));
    if (name == "include" && end > hash + 2)
      std::ranges::replace(characters(hash + 2, end), '\\', '/');
    else if (name == "line" || is(hash + 1, tok::numeric_constant) || (isUnroll && !mayStartLoop(end)))
      std::ranges::replace_if(characters(hash, end), [](char c) { return c != '\n'; }, ' ');
  }

  bool mayStartLoop(std::size_t i) const {
    while (startsDirective(i))
      i = nextLine(i);
    if (llvm::is_contained({"for", "while", "do"}, spelling(i))) return true;
    // A macro may hide a loop.
    return is(i, tok::raw_identifier) && is(i + 1, tok::l_paren) &&
           !llvm::is_contained({"if", "switch"}, spelling(i));
  }

  /// The end of the run of tokens from `i` that are made of `bracket` alone.
  std::size_t endOfRun(std::size_t i, char bracket) const {
    while (!is(i, tok::eof) && spelling(i).find_first_not_of(bracket) == llvm::StringRef::npos)
      ++i;
    return i;
  }

  /// Closes the gaps in a run of at least three brackets.
  bool joinRun(std::size_t first, std::size_t end, char bracket) {
    if (first == end) return false;
    const std::span<char> run = characters(first, end);
    const auto isBracket = [&](char c) { return c == bracket; };
    const auto count = std::ranges::count_if(run, isBracket);
    if (count < 3 || count + std::ranges::count_if(run, clang::isWhitespace) != std::ssize(run)) return false;
    std::stable_partition(run.begin(), run.end(), isBracket);
    return true;
  }

  /// `k << <grid, block >> >()`.
  void repairLaunch(std::size_t first) {
    if (first == 0 || spelling(first - 1) == "operator") return;
    const std::size_t configuration = endOfRun(first, '<');
    if (!joinRun(first, configuration, '<')) return;
    for (std::size_t i = configuration; !is(i, tok::eof) && !is(i, tok::semi); ++i)
      if (joinRun(i, endOfRun(i, '>'), '>')) return;
  }

  void repairAsm(std::size_t keyword) {
    std::size_t first = keyword + 1;
    while (is(first, tok::raw_identifier))
      ++first;
    if (!is(first++, tok::l_paren)) return;
    std::size_t end = first;
    while (is(end, tok::string_literal) || is(end, tok::raw_identifier) || is(end, tok::hash))
      ++end;
    // Without operands, a percent sign has no meaning of its own.
    if (!is(end, tok::colon) && !is(end, tok::coloncolon)) return;
    for (std::size_t i = first; i < end; ++i)
      if (is(i, tok::string_literal)) repairPercents(characters(i, i + 1));
    repairOperandCommas(end);
    if (const std::optional<unsigned> operands = countOperands(end))
      for (std::size_t i = first; i < end; ++i)
        if (is(i, tok::string_literal)) renameAbsentOperands(characters(i, i + 1), *operands);
  }

  /// Nothing if a macro or a directive may hide some.
  std::optional<unsigned> countOperands(std::size_t i) const {
    unsigned operands = 0;
    for (int depth = 1; depth > 0; ++i) {
      if (is(i, tok::eof) || is(i, tok::hash) || (depth == 1 && is(i, tok::raw_identifier)))
        return std::nullopt;
      // One that is read and written counts twice.
      if (depth == 1 && is(i, tok::string_literal) && is(i + 1, tok::l_paren))
        operands += spelling(i).contains('+') ? 2 : 1;
      if (is(i, tok::l_paren)) ++depth;
      if (is(i, tok::r_paren)) --depth;
    }
    return operands;
  }

  /// nvcc checks an operand's number only in code that it emits. Such a one becomes an unknown register.
  static void renameAbsentOperands(std::span<char> literal, unsigned operands) {
    const llvm::StringRef text(literal.data(), literal.size());
    for (std::size_t i = text.find('%'); i != llvm::StringRef::npos; i = text.find('%', i + 2)) {
      unsigned number = 0;
      if (!text.substr(i + 1).consumeInteger(10, number) && number >= operands) literal[i] = '_';
    }
  }

  /// nvcc does not insist on the comma in `"r"(a), "l"(b)`.
  void repairOperandCommas(std::size_t i) {
    for (int depth = 1; depth > 0 && !is(i, tok::eof) && !is(i, tok::semi); ++i) {
      if (is(i, tok::l_paren)) ++depth;
      if (!is(i, tok::r_paren) || --depth != 1 || !is(i + 1, tok::string_literal)) continue;
      if (char& gap = text_[at(i + 1).offset - 1]; clang::isHorizontalWhitespace(gap)) gap = ',';
    }
  }

  /// `%laneid` becomes `%%laneid` at the cost of a space; a register of the user's own is renamed.
  static void repairPercents(std::span<char> literal) {
    const llvm::StringRef text(literal.data(), literal.size());
    for (std::size_t i = text.find('%'); i != llvm::StringRef::npos; i = text.find('%', i + 2)) {
      const llvm::StringRef rest = text.substr(i + 1);
      if (isOperandReference(rest)) continue;
      if (isSpecialRegister(rest) && text.take_front(i).ends_with(", "))
        literal[i - 1] = '%';
      else
        literal[i] = '_';
    }
  }

  std::string& text_;
  std::vector<RawToken> tokens_;
};

} // namespace

void repairSource(std::string& text) { Repairer(text).run(); }

} // namespace cudalint
