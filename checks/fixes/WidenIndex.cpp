#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Audit.h"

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

/// A format string, an asm constraint, a pointer or `sizeof` would still count on four bytes.
bool suitsAnyWidth(const SyntaxNode& use) {
  const SyntaxNode* value = &use;
  while (isArithmetic(*value->parent))
    value = value->parent;
  const SyntaxNode& user = *value->parent;
  if (use.is(Syntax::Unparsed))
    return use.isRead && use.file &&
           !(use.file->branchAt(use.begin) && use.file->branchAt(use.begin)->isInert);
  if (user.is(Syntax::Call)) return !user.name.ends_with("printf") && !mayModify(use);
  return llvm::is_contained(
             {Syntax::Subscript, Syntax::Binary, Syntax::Conditional, Syntax::If, Syntax::Lambda},
             user.kind) ||
         isUpdate(user) ||
         (!mayModify(use) && (user.is(Syntax::Variable) || user.is(Syntax::Cast) || user.is(Syntax::Unary)));
}

bool widenVariable(const SyntaxNode& variable, Patch& patch) {
  if (!variable.parent || variable.parent->children.size() != 1 || !variable.isAnchorWritten) return false;
  llvm::StringRef type = variable.file->text.slice(variable.begin, variable.anchor).rtrim();
  const size_t end = variable.begin + type.size();
  type.consume_front("const ");
  if (type != "auto") patch.replaceBetween(variable, end - type.size(), end, wideTypeOf(variable));
  return llvm::is_contained({"auto", "int", "unsigned", "unsigned int", "uint", "int32_t", "uint32_t"}, type);
}

/// False if the audit refuses, or the syntax is not at hand.
bool widenAt(const Range& range, const CheckContext& context, Audit& audit, Patch& patch) {
  const SyntaxNode* index = context.unit().source.syntax().nodeSpanning(range);
  if (!index || !index->parent) return false;
  while (isArithmetic(*index->parent))
    index = index->parent;
  widenProducts(*index, patch);
  const SyntaxNode& user = *index->parent;
  return !user.is(Syntax::Variable) || !isNarrow(user) ||
         (audit.understandsUses(user, suitsAnyWidth) && widenVariable(user, patch));
}

} // namespace

FixOffer widenIndex(const CheckContext& context, const Kernel& kernel, const Run& run) {
  Patch patch;
  Audit audit(context);
  for (const Overflow& overflow : run.faults.overflows)
    if (!widenAt(context.expressionOf(kernel.operations[overflow.operation], kernel).range, context, audit,
                 patch))
      return audit.refusal();
  return audit.offer(patch, "compute the index in 64 bits");
}

FixOffer widenProduct(const CheckContext& context, const Range& product) {
  Patch patch;
  Audit audit(context);
  return widenAt(product, context, audit, patch) ? audit.offer(patch, "compute it in 64 bits")
                                                 : audit.refusal();
}

} // namespace cudalint::fixes
