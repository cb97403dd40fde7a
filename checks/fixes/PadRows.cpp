#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint::fixes {
namespace {

/// The element that a use of the array names; null if it takes a row, an address or the array's size.
const SyntaxNode* elementAt(const SyntaxNode& use, size_t dimensions) {
  const SyntaxNode* element = &use;
  for (size_t depth = 0; depth < dimensions; ++depth) {
    if (!element->parent->is(Syntax::Subscript)) return nullptr;
    element = element->parent;
  }
  const SyntaxNode* user = enclosing(*element, [](const SyntaxNode& each) {
    return !each.is(Syntax::Parentheses) && !each.is(Syntax::Member);
  });
  if (user->is(Syntax::Cast) && !element->isRead && user->type.empty()) return nullptr;
  const bool isAtomic =
      user->parent && user->parent->is(Syntax::Call) && user->parent->name.starts_with("atomic");
  return user->is(Syntax::Unary, "&") && !isAtomic ? nullptr : element;
}

/// `tile[0][i]` is how an array of rows is indexed flat.
bool mayLeaveRow(const SyntaxNode& element) { return element[0][1].value && !element[1].value; }

} // namespace

std::optional<Fix> padRows(const CheckContext& context, const MeasuredAccess& measured,
                           std::optional<uint64_t> padding) {
  const Array& array = measured.array;
  const SyntaxNode* access = padding ? syntaxOf(measured.access, measured.kernel, context) : nullptr;
  const SyntaxNode* variable = access ? baseVariableOf(*access) : nullptr;
  if (!variable || variable->children.size() != 1 + array.extents.size() || !array.bytes) return std::nullopt;
  const bool isParameter = variable->parent && variable->parent->is(Syntax::Function);
  const uint64_t growth = *array.bytes / array.extents.back() * *padding;
  if (isParameter || measured.kernel.staticSharedBytes + measured.run.sharedBytes + growth >
                         context.limits().sharedBytesPerBlock)
    return std::nullopt;

  bool isSafe = true;
  for (const SyntaxNode* use : variable->uses) {
    const SyntaxNode* element = elementAt(*use, array.extents.size());
    if (!element) return std::nullopt;
    isSafe &= !mayLeaveRow(*element);
  }
  const SyntaxNode& extent = *variable->children.back();
  const bool isSum = extent.is(Syntax::Binary, "+");
  Patch patch;
  patch.replace(extent,
                (isSum ? extent.text().str() : factorText(extent)) + " + " + std::to_string(*padding));
  const std::string title =
      llvm::formatv("pad the rows of '{0}' to {1}", variable->name, array.extents.back() + *padding);
  return isSafe ? patch.safeFix(title) : patch.unsafeFix(title);
}

} // namespace cudalint::fixes
