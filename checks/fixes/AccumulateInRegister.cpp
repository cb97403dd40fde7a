#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Audit.h"
#include "checks/fixes/support/Effects.h"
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

/// Whether a launch passes one buffer for the array and for another argument.
bool isPassedTwice(const SyntaxNode& array, const Kernel& kernel, const CheckContext& context) {
  const SyntaxNode& function = rootOf(array);
  const size_t index = llvm::find(function.children, &array) - function.children.begin();
  return llvm::any_of(kernel.runs, [&](const Run& run) {
    const Launch* launch = context.launchOf(run);
    return launch && llvm::any_of(launch->arguments, [&](const ArgumentField& own) {
             return own.parameter == index && own.pointer.buffer &&
                    llvm::any_of(launch->arguments, [&](const ArgumentField& other) {
                      return &other != &own && other.pointer.buffer == own.pointer.buffer;
                    });
           });
  });
}

/// Nothing in the loop may see the element but by its name, and the loop's test must not be what guards it.
bool auditLoop(const SyntaxNode& loop, const SyntaxNode& element, const Nodes& uses, Audit& audit) {
  const SyntaxNode& array = *baseVariableOf(element);
  const auto isElement = [&](const SyntaxNode& use) {
    const bool isIndexed = use.parent->is(Syntax::Subscript) || use.parent->is(Syntax::Member) ||
                           use.parent->is(Syntax::Unary, "*");
    return use.is(Syntax::Name) && isIndexed && keepsAddressPrivate(*use.parent, Atomics::Refused);
  };
  const auto isUnderstood = [&](const SyntaxNode& node) {
    if (node.is(Syntax::Name) && node.declaration && node.declaration != &array &&
        node.typeKind == TypeKind::Pointer)
      return !dependsOn(array, *node.declaration) && !dependsOn(node, array);
    if (node.is(Syntax::Binary, "&&") && !isWithin(node, *loop.children.back())) return false;
    return isEffectless(node) || updatesLocalOf(node, rootOf(loop)) ||
           (isUpdate(node) && baseVariableOf(node[0]));
  };
  const auto isPrivate = [&](const SyntaxNode* use) { return keepsAddressPrivate(*use, Atomics::Refused); };
  return audit.seesWhole(rootOf(loop)) &&
         audit.understandsUses(array,
                               [&](const SyntaxNode& use) {
                                 const bool makesAlias = enclosing(use, [](const SyntaxNode& each) {
                                   return each.typeKind == TypeKind::Reference;
                                 });
                                 return isWithin(use, loop)
                                            ? isElement(use)
                                            : !makesAlias && !(use.is(Syntax::Unparsed) && mayModify(use));
                               }) &&
         audit.require(llvm::all_of(uses, isPrivate), "the loop takes the element's address") &&
         audit.understandsParts(loop, [](const SyntaxNode&) { return true; }, isUnderstood);
}

} // namespace

FixOffer accumulateInRegister(const CheckContext& context, const MeasuredAccess& measured) {
  const SyntaxNode* element = syntaxOf(measured.access, measured.kernel, context);
  if (!element || !element->isWritten || !isUpdate(statementOf(*element))) return std::nullopt;
  const SyntaxNode* loop = nullptr;
  for (const SyntaxNode* outer = loopDirectlyAround(statementOf(*element));
       outer && !usesInLoop(*element, *outer).empty(); outer = loopDirectlyAround(*outer))
    loop = outer;
  if (!loop) return std::nullopt;

  Audit audit(context);
  const SyntaxNode& array = *baseVariableOf(*element);
  if (!auditLoop(*loop, *element, usesInLoop(*element, *loop), audit) ||
      !audit.require(!isPassedTwice(array, measured.kernel, context),
                     "a launch passes '" + array.name + "' for another argument too"))
    return audit.refusal();

  const std::string name = freshName("sum", &rootOf(*loop));
  const std::string type = element->type.empty() || variationOf(array) ? "auto" : element->type;
  Patch patch;
  for (const SyntaxNode* use : usesInLoop(*element, *loop))
    patch.replace(*use, name);
  patch.surround(*loop, llvm::formatv("{0} {1} = {2};", type, name, element->text()).str(),
                 llvm::formatv("{0} = {1};", element->text(), name).str());
  return audit.offer(patch, "accumulate in '" + name + "' and store it once");
}

} // namespace cudalint::fixes
