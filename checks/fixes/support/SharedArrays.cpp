#include "checks/fixes/support/SharedArrays.h"

#include "checks/fixes/support/Effects.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint {
namespace {

const SyntaxNode& userOf(const SyntaxNode& node) {
  return *enclosing(node, [](const SyntaxNode& each) { return !each.is(Syntax::Parentheses); });
}

/// `*reinterpret_cast<float4*>(&element)`, its form with `[0]`, or `reinterpret_cast<float4&>(element)`.
const SyntaxNode* vectorStartingAt(const SyntaxNode& element) {
  const SyntaxNode& user = userOf(element);
  if (user.is(Syntax::Cast)) return &user;
  if (!user.is(Syntax::Unary, "&") || !userOf(user).is(Syntax::Cast)) return nullptr;
  const SyntaxNode& vector = userOf(userOf(user));
  return vector.is(Syntax::Unary, "*") || (vector.is(Syntax::Subscript) && vector[1].value == 0) ? &vector
                                                                                                 : nullptr;
}

bool isFirstOfVector(const SyntaxNode& element) {
  const SyntaxNode* vector = vectorStartingAt(element);
  return vector && keepsAddressPrivate(*vector, Atomics::Refused);
}

} // namespace

const SyntaxNode* sharedVariableOf(const MeasuredAccess& measured, const CheckContext& context) {
  const SyntaxNode* access = syntaxOf(measured.access, measured.kernel, context);
  const SyntaxNode* variable = access ? baseVariableOf(*access) : nullptr;
  if (!variable || !variable->isShared) {
    const Variable* declared =
        context.unit().source.findVariable(measured.array.name, measured.access.site.position);
    variable = declared ? context.unit().source.syntax().nodeAt(declared->range.begin) : nullptr;
  }
  if (variable && variable->is(Syntax::Declaration) && variable->children.size() == 1)
    variable = &(*variable)[0];
  return variable && variable->isShared ? variable : nullptr;
}

bool hasOtherView(const SyntaxNode& array) {
  return reaches(rootOf(array), [&](const SyntaxNode& node) {
    const SyntaxNode& named = node.is(Syntax::Name) && node.declaration ? *node.declaration : node;
    return named.isShared && named.name != array.name && spells(named, "extern");
  });
}

const SyntaxNode* elementAt(const SyntaxNode& use, size_t dimensions) {
  const SyntaxNode* element = &use;
  while (dimensions > 0) {
    const SyntaxNode& user = *element->parent;
    if (!(user.is(Syntax::Subscript) || user.is(Syntax::Parentheses)) || &user[0] != element) return nullptr;
    if (user.is(Syntax::Subscript)) --dimensions;
    element = &user;
  }
  return element;
}

Nodes auditElements(const SyntaxNode& array, size_t dimensions, Audit& audit) {
  Nodes elements;
  audit.understandsUses(array, [&](const SyntaxNode& use) {
    const SyntaxNode* element = use.is(Syntax::Name) ? elementAt(use, dimensions) : nullptr;
    if (element) elements.push_back(element);
    return element && (keepsAddressPrivate(*element, Atomics::Allowed) || isFirstOfVector(*element));
  });
  return elements;
}

bool keepsVectorsWhole(const Nodes& elements, uint64_t stepBytes) {
  return llvm::all_of(elements, [&](const SyntaxNode* element) {
    if (keepsAddressPrivate(*element, Atomics::Allowed)) return true;
    const SyntaxNode* vector = vectorStartingAt(*element);
    return vector && vector->bytes != 0 && stepBytes % vector->bytes == 0;
  });
}

} // namespace cudalint
