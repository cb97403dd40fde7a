// A constant array that is `static` lies in global memory once, instead of being built by each thread.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Effects.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint::fixes {
namespace {

bool isConstantItem(const SyntaxNode& item) {
  if (item.value || item.is(Syntax::Literal) || item.is(Syntax::Absent) || item.text().starts_with('"'))
    return true;
  const bool isList = item.is(Syntax::Construct) && item.callee != Callee::User;
  const bool isArithmetic = item.is(Syntax::Unary) || item.is(Syntax::Binary) || item.is(Syntax::Cast) ||
                            item.is(Syntax::Parentheses);
  return (isList || isArithmetic) &&
         llvm::all_of(item.children, [](const SyntaxNode* part) { return isConstantItem(*part); });
}

bool isElementRead(const SyntaxNode& use) {
  if (!use.is(Syntax::Name)) return false;
  const SyntaxNode* element = &use;
  while ((element->parent->is(Syntax::Subscript) || element->parent->is(Syntax::Member)) &&
         &(*element->parent)[0] == element)
    element = element->parent;
  if (element == &use) return use.parent->is(Syntax::Size);
  while (element->parent->is(Syntax::Parentheses) ||
         (!element->isCopied && element->parent->is(Syntax::Conditional)))
    element = element->parent;
  return element->isCopied;
}

} // namespace

FixOffer shareTable(const CheckContext& context, const MeasuredAccess& measured) {
  const SyntaxNode* element = syntaxOf(measured.access, measured.kernel, context);
  const SyntaxNode* table = element ? baseVariableOf(*element) : nullptr;
  if (!table || table->isStatic || !table->parent || !table->parent->is(Syntax::Declaration) ||
      table->parent->children.size() != 1 || (*table)[0].is(Syntax::Absent) || !isConstantItem((*table)[0]))
    return std::nullopt;
  const SyntaxNode& function = rootOf(*table);
  // Before C++23, a constexpr function may have no static variable.
  if (llvm::is_contained(function.file->tokensIn(function.begin, function.anchor), "constexpr"))
    return std::nullopt;
  const auto tokens = table->file->tokensIn(table->begin, table->anchor);
  const bool isConstant = llvm::is_contained(tokens, "const") || llvm::is_contained(tokens, "constexpr");
  if (llvm::is_contained(tokens, "*") || llvm::is_contained(tokens, "volatile")) return std::nullopt;
  Audit audit(context);
  if (!audit.understandsUses(*table, isElementRead) || !audit.seesWhole(*table)) return audit.refusal();
  Patch patch;
  patch.wrap(*table->parent, isConstant ? "static " : "static const ", "");
  return audit.offer(patch, "make '" + table->name + "' static, so that all threads share it", Safety::Safe);
}

} // namespace cudalint::fixes
