#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Patch.h"

namespace cudalint::fixes {
namespace {

bool isNarrow(const SyntaxNode& node) { return node.isInteger() && node.bytes == 4; }

bool isArithmetic(const SyntaxNode& node) {
  return node.is(Syntax::Parentheses) ||
         (node.is(Syntax::Binary) && llvm::is_contained({"+", "-", "*"}, node.name));
}

llvm::StringRef wideTypeOf(const SyntaxNode& node) {
  return node.typeKind == TypeKind::Signed ? "long long" : "size_t";
}

void widenProducts(const SyntaxNode& node, Patch& patch) {
  if (!isArithmetic(node)) return;
  if (node.name != "*" || !isNarrow(node)) {
    for (const SyntaxNode* operand : node.children)
      widenProducts(*operand, patch);
    return;
  }
  const SyntaxNode& left = node[0];
  if (containsAny(left, [](const SyntaxNode& part) { return part.is(Syntax::Binary, "*"); }) &&
      isArithmetic(left))
    widenProducts(left, patch);
  else
    patch.wrap(left, "static_cast<" + wideTypeOf(node) + ">(", ")");
  widenProducts(node[1], patch);
}

bool widenVariable(const SyntaxNode& variable, Patch& patch) {
  if (!variable.parent || variable.parent->children.size() != 1 || !variable.isAnchorWritten) return false;
  llvm::StringRef type = variable.file->text.slice(variable.begin, variable.anchor).rtrim();
  const size_t end = variable.begin + type.size();
  type.consume_front("const ");
  if (type != "auto") patch.replaceBetween(variable, end - type.size(), end, wideTypeOf(variable));
  return llvm::is_contained({"auto", "int", "unsigned", "unsigned int", "uint", "int32_t", "uint32_t"}, type);
}

} // namespace

std::optional<Fix> widenIndex(const CheckContext& context, const Kernel& kernel, const Run& run) {
  Patch patch;
  for (const Overflow& overflow : run.faults.overflows) {
    const Range range = context.expressionOf(kernel.operations[overflow.operation], kernel).range;
    const SyntaxNode* index = context.unit().source.syntax().nodeSpanning(range);
    if (!index || !index->parent) return std::nullopt;
    while (isArithmetic(*index->parent))
      index = index->parent;
    widenProducts(*index, patch);
    const SyntaxNode& user = *index->parent;
    if (user.is(Syntax::Variable) && isNarrow(user) && !widenVariable(user, patch)) return std::nullopt;
  }
  return patch.unsafeFix("compute the index in 64 bits");
}

} // namespace cudalint::fixes
