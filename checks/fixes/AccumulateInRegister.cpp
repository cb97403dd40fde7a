#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint::fixes {
namespace {

/// The places in the loop that name the element. Empty unless the element stays the same throughout, the loop
/// gets at the array in no other way, and no jump would skip the store after it.
Nodes usesInLoop(const SyntaxNode& element, const SyntaxNode& loop) {
  const SyntaxNode* array = baseVariableOf(element);
  const auto moves = [&](const SyntaxNode& part) {
    if (part.is(Syntax::Subscript) && baseVariableOf(part) != array) return true;
    return part.is(Syntax::Name) && part.declaration &&
           (isWithin(*part.declaration, loop) ||
            llvm::any_of(part.declaration->uses,
                         [&](const SyntaxNode* use) { return isWithin(*use, loop) && mayModify(*use); }));
  };
  const auto escapes = [](const SyntaxNode& node) {
    return node.is(Syntax::Jump, "return") || node.is(Syntax::Jump, "goto");
  };
  if (!array || !isPure(element) || containsAny(element, moves) || containsAny(loop, escapes)) return {};
  Nodes uses = findAll(
      loop, [&](const SyntaxNode& node) { return node.kind == element.kind && hasSameText(node, element); });
  const size_t named =
      llvm::count_if(array->uses, [&](const SyntaxNode* use) { return isWithin(*use, loop); });
  return named == uses.size() ? uses : Nodes();
}

/// Past a condition, the element might not exist.
const SyntaxNode* loopDirectlyAround(const SyntaxNode& statement) {
  const SyntaxNode* outer =
      enclosing(statement, [](const SyntaxNode& each) { return !each.is(Syntax::Block); });
  const auto skipsIt = [&](const SyntaxNode& node) {
    return node.is(Syntax::Jump) && node.begin < statement.begin;
  };
  return outer && isLoop(*outer) && !containsAny(*outer, skipsIt) ? outer : nullptr;
}

std::string unusedName(const SyntaxNode& function) {
  for (unsigned number = 1;; ++number) {
    std::string name = number == 1 ? "sum" : "sum" + std::to_string(number);
    if (!containsAny(function, [&](const SyntaxNode& node) { return node.name == name; })) return name;
  }
}

} // namespace

std::optional<Fix> accumulateInRegister(const CheckContext& context, const MeasuredAccess& measured) {
  const SyntaxNode* element = syntaxOf(measured.access, measured.kernel, context);
  if (!element || !element->isWritten || !isUpdate(statementOf(*element))) return std::nullopt;
  const SyntaxNode* loop = nullptr;
  for (const SyntaxNode* outer = loopDirectlyAround(statementOf(*element));
       outer && !usesInLoop(*element, *outer).empty(); outer = loopDirectlyAround(*outer))
    loop = outer;
  if (!loop) return std::nullopt;

  const std::string name = unusedName(rootOf(*loop));
  const std::string type = element->type.empty() ? "auto" : element->type;
  Patch patch;
  for (const SyntaxNode* use : usesInLoop(*element, *loop))
    patch.replace(*use, name);
  patch.surround(*loop, llvm::formatv("{0} {1} = {2};", type, name, element->text()).str(),
                 llvm::formatv("{0} = {1};", element->text(), name).str());
  return patch.unsafeFix("accumulate in '" + name + "' and store it once");
}

} // namespace cudalint::fixes
