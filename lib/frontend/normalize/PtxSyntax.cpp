#include "frontend/normalize/PtxSyntax.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {

using llvm::StringRef;

namespace {

constexpr llvm::StringLiteral kSpace = " \t\r\n";

std::string withoutComments(StringRef text) {
  std::string result;
  while (!text.empty()) {
    if (text.starts_with("//")) {
      text = text.split('\n').second;
    } else if (text.starts_with("/*")) {
      text = text.split("*/").second;
    } else if (text.starts_with("${") && text.size() > 2 && llvm::isDigit(text[2])) {
      result += "$" + text.drop_front(2).take_while(llvm::isDigit).str();
      text = text.split('}').second;
    } else if (text.starts_with("${:uid}")) {
      text = text.split('}').second;
    } else {
      result += text.front();
      text = text.drop_front();
    }
  }
  return result;
}

StringRef takeScopesAndLabels(StringRef statement, std::vector<std::string>& labels) {
  while (true) {
    statement = statement.ltrim(" \t\r\n{}");
    const StringRef rest =
        statement.drop_while([](char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || c == '%'; });
    if (!rest.ltrim().starts_with(":") || rest.starts_with("::")) return statement;
    labels.push_back(statement.drop_back(rest.size()).str());
    statement = rest.ltrim().drop_front();
  }
}

std::vector<std::string> splitOperands(StringRef text) {
  std::vector<std::string> operands;
  int depth = 0;
  for (const char c : text) {
    if (llvm::isSpace(c)) continue;
    if (operands.empty()) operands.emplace_back();
    depth += c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0;
    if (c == ',' && depth == 0)
      operands.emplace_back();
    else
      operands.back() += c;
  }
  return operands;
}

} // namespace

bool PtxStatement::has(StringRef modifier) const {
  return llvm::any_of(llvm::split(StringRef(opcode).split('.').second, '.'),
                      [&](StringRef part) { return part.split("::").first == modifier; });
}

StringRef PtxStatement::oneOf(std::initializer_list<StringRef> modifiers) const {
  for (const StringRef modifier : modifiers)
    if (has(modifier)) return modifier;
  return {};
}

llvm::SmallVector<StringRef, 2> PtxStatement::types() const {
  llvm::SmallVector<StringRef, 2> found;
  for (const StringRef part : llvm::split(opcode, '.'))
    if (ptxBitsOf(part) != 0) found.push_back(part);
  return found;
}

std::vector<PtxStatement> parsePtx(StringRef text) {
  std::vector<PtxStatement> statements;
  const std::string code = withoutComments(text);
  std::vector<std::string> labels;
  for (StringRef line : llvm::split(code, ';')) {
    line = takeScopesAndLabels(line, labels);
    if (line.empty() || line.starts_with(".")) continue;
    const auto takeWord = [&line] {
      const StringRef word =
          line.take_until([](char c) { return kSpace.contains(c) || c == '{' || c == '['; });
      line = line.drop_front(word.size()).ltrim();
      return word.str();
    };
    PtxStatement& statement = statements.emplace_back();
    statement.labels = std::exchange(labels, {});
    if (line.consume_front("@")) {
      line = line.ltrim();
      statement.guard = takeWord();
    }
    statement.opcode = takeWord();
    statement.operands = splitOperands(line);
  }
  if (!labels.empty()) statements.push_back({.labels = std::move(labels)});
  return statements;
}

llvm::SmallVector<StringRef, 4> ptxMembersOf(StringRef operand) {
  llvm::SmallVector<StringRef, 4> members;
  operand.trim("{}").split(members, operand.contains('|') ? '|' : ',');
  return members;
}

unsigned ptxBitsOf(StringRef type) {
  if (type == "pred") return 1;
  const unsigned lanes = type.consume_back("x2") ? 2 : 1;
  if (!type.consume_front("bf") && !type.consume_front("tf")) {
    if (type.empty() || !StringRef("usbf").contains(type.front())) return 0;
    type = type.drop_front();
  }
  unsigned bits = 0;
  return type.getAsInteger(10, bits) || bits < 8 || bits > 128 ? 0 : bits * lanes;
}

} // namespace cudalint
