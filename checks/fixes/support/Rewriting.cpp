#include "checks/fixes/support/Rewriting.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace cudalint {

std::string textWith(const SyntaxNode& first, size_t end, Substitutions substitutions, Patch& patch) {
  patch.requireWritten(first.isWritten);
  if (!first.isWritten) return "";
  std::ranges::stable_sort(substitutions, {}, [](const auto& each) { return each.first->begin; });
  std::string text;
  size_t done = first.begin;
  for (const auto& [node, replacement] : substitutions) {
    if (node->file != first.file || node->begin < done || node->end > end) continue;
    patch.requireWritten(node->isWritten);
    text += first.file->text.slice(done, node->begin).str() + replacement;
    done = node->end;
  }
  text += first.file->text.slice(done, end);
  llvm::SmallVector<llvm::StringRef> lines(llvm::split(text, '\n'));
  for (llvm::StringRef& line : llvm::drop_begin(lines))
    line.consume_front(indentationOf(first));
  return llvm::join(lines, "\n");
}

std::string textWith(const SyntaxNode& node, Substitutions substitutions, Patch& patch) {
  return textWith(node, node.end, std::move(substitutions), patch);
}

std::string negationOf(const SyntaxNode& condition,
                       llvm::function_ref<std::string(const SyntaxNode&)> textOf) {
  const SyntaxNode& test = bare(condition);
  const bool isPlain = test.is(Syntax::Binary) && test.isAnchorWritten;
  if (isPlain && test.name == "||") return negationOf(test[0], textOf) + " && " + negationOf(test[1], textOf);
  const llvm::StringRef opposite = llvm::StringSwitch<llvm::StringRef>(test.name)
                                       .Case("<", ">=")
                                       .Case("<=", ">")
                                       .Case(">", "<=")
                                       .Case(">=", "<")
                                       .Default("");
  // A NaN fails both a comparison and its opposite.
  if (isPlain && !opposite.empty() && test[0].isInteger() && test[1].isInteger())
    return textOf(test[0]) + " " + opposite.str() + " " + textOf(test[1]);
  return "!(" + textOf(test) + ")";
}

Nodes operandsOf(const SyntaxNode& expression, llvm::StringRef operation) {
  const SyntaxNode& inner = bare(expression);
  if (!inner.is(Syntax::Binary, operation) || !inner.isAnchorWritten) return {&expression};
  Nodes operands = operandsOf(inner[0], operation);
  llvm::append_range(operands, operandsOf(inner[1], operation));
  return operands;
}

std::string elementTypeOf(const SyntaxNode& variable) {
  if (!variable.isAnchorWritten) return "";
  llvm::SmallVector<llvm::StringRef> words;
  unsigned stars = 0;
  for (const llvm::StringRef token : variable.file->tokensIn(variable.begin, variable.anchor)) {
    if (llvm::is_contained({"const", "volatile", "static", "extern"}, token) ||
        (token.starts_with("__") && token.ends_with("__")) || token == "__restrict")
      continue;
    if (token == "*")
      ++stars;
    else if (isNameToken(token) && token != "auto" && stars == 0)
      words.push_back(token);
    else
      return "";
  }
  return stars <= 1 ? llvm::join(words, " ") : "";
}

} // namespace cudalint
