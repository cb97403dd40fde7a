#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Audit.h"
#include "checks/fixes/support/Effects.h"
#include "checks/fixes/support/Launches.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::fixes {
namespace {

/// The whole of `a[i].x` or `a->x[i]`, for its `a`.
const SyntaxNode& elementAround(const SyntaxNode& use LLVM_LIFETIME_BOUND) {
  const SyntaxNode& user = *use.parent;
  const bool goesOn = user.is(Syntax::Subscript) || user.is(Syntax::Member) || user.is(Syntax::Unary, "*") ||
                      (user.is(Syntax::Parentheses) && !user.isRead && use.typeKind == TypeKind::Pointer);
  return goesOn && &user[0] == &use ? elementAround(user) : use;
}

/// Whether two elements of one array are apart for any indices: they go through different fields, or
/// different constant indices, at the same step.
bool areApart(const SyntaxNode& a, const SyntaxNode& b) {
  if (a.kind != b.kind || a.children.empty()) return false;
  if (a.is(Syntax::Member) && a.name != b.name && hasSameText(a[0], b[0])) return true;
  if (a.is(Syntax::Subscript) && a[1].value && b[1].value && a[1].value != b[1].value &&
      hasSameText(a[0], b[0]))
    return true;
  return areApart(a[0], b[0]);
}

/// The places in the loop that name an element of that array. Empty unless each stays the same throughout, is
/// apart from the others, and no jump would skip the stores after the loop.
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
  if (!array || containsAny(loop, escapes)) return {};
  Nodes uses;
  for (const SyntaxNode* use : array->uses) {
    if (!isWithin(*use, loop)) continue;
    if (!use->is(Syntax::Name)) return {};
    const SyntaxNode& named = elementAround(*use);
    const auto mayOverlap = [&](const SyntaxNode* other) {
      return !hasSameText(*other, named) && !areApart(*other, named);
    };
    if (!named.isWritten || !isPure(named) || containsAny(named, moves) || llvm::any_of(uses, mayOverlap))
      return {};
    uses.push_back(&named);
  }
  return llvm::is_contained(uses, &element) ? uses : Nodes();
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

bool isUpdatedThroughout(const SyntaxNode& element, const SyntaxNode& loop) {
  const SyntaxNode& statement = statementOf(element);
  if (!isUpdate(statement) || &statement[0] != &element) return false;
  const SyntaxNode* outer = loopDirectlyAround(statement);
  while (outer && outer != &loop)
    outer = loopDirectlyAround(*outer);
  return outer != nullptr;
}

/// The fields and constant indices that tell it from the others: "x" for `force[i].x`.
std::string tagOf(const SyntaxNode& element) {
  if (element.children.empty()) return "";
  const std::string before = tagOf(element[0]);
  const std::string own = element.is(Syntax::Member) ? element.name
                          : element.is(Syntax::Subscript) && element[1].value >= 0
                              ? std::to_string(*element[1].value)
                              : "";
  return before + (before.empty() || own.empty() ? "" : "_") + own;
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
  return audit.seesWhole(loop) &&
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
  const Nodes uses = usesInLoop(*element, *loop);
  if (!auditLoop(*loop, *element, uses, audit) ||
      !audit.require(llvm::all_of(uses, [&](const SyntaxNode* use) { return hasSameText(*use, *element); }) ||
                         !spellsAnywhere(*loop->file->tree, "union"),
                     "fields of '" + array.name + "' may overlap") ||
      !audit.require(!isPassedTwice(array, measured.kernel, context),
                     "a launch passes '" + array.name + "' for another argument too"))
    return audit.refusal();

  // One that is not updated in every turn may not exist, or may be another thread's to write.
  Nodes totals;
  for (const SyntaxNode* use : uses)
    if (isUpdatedThroughout(*use, *loop) &&
        llvm::none_of(totals, [&](const SyntaxNode* each) { return hasSameText(*each, *use); }))
      totals.push_back(use);
  Patch patch;
  std::vector<std::string> names;
  std::vector<std::string> loads;
  std::vector<std::string> stores;
  for (const SyntaxNode* total : totals) {
    const std::string& name =
        names.emplace_back(freshName(totals.size() == 1 ? "sum" : "sum_" + tagOf(*total), &rootOf(*loop)));
    const std::string type = total->type.empty() || variationOf(array) ? "auto" : total->type;
    loads.push_back(llvm::formatv("{0} {1} = {2};", type, name, total->text()));
    stores.push_back(llvm::formatv("{0} = {1};", total->text(), name));
    for (const SyntaxNode* use : uses)
      if (hasSameText(*use, *total)) patch.replace(*use, name);
  }
  if (names.empty()) return std::nullopt;
  patch.surround(*loop, llvm::join(loads, "\n"), llvm::join(stores, "\n"));
  return audit.offer(patch, names.size() == 1 ? "accumulate in '" + names.front() + "' and store it once"
                                              : "accumulate in variables and store each once");
}

} // namespace cudalint::fixes
