#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Audit.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint::fixes {
namespace {

/// Whether it lets the index be equal to a length, as opposed to `n - 1` or a radius.
bool admitsLength(const SyntaxNode& comparison, const SyntaxNode& access) {
  const SyntaxNode& index = core(comparison[0]);
  const auto isNegative = [](const SyntaxNode& node) { return node.is(Syntax::Unary, "-"); };
  if (core(comparison[1]).is(Syntax::Binary, "-") || dependsOn(index, isNegative)) return false;
  return index.declaration
             ? dependsOn(access, *index.declaration)
             : dependsOn(access, [&](const SyntaxNode& part) { return hasSameText(part, index); });
}

void addTests(const SyntaxNode& condition, llvm::StringRef joint, llvm::StringRef comparison, Nodes& tests) {
  const SyntaxNode& test = bare(condition);
  if (test.is(Syntax::Binary, comparison)) tests.push_back(&test);
  if (!test.is(Syntax::Binary, joint)) return;
  for (const SyntaxNode* operand : test.children)
    addTests(*operand, joint, comparison, tests);
}

/// The `<=` that let a thread get to the node, and the `>` that did not send it away.
Nodes looseTestsBefore(const SyntaxNode& access) {
  Nodes tests;
  for (const SyntaxNode* node = &access; node->parent; node = node->parent) {
    const SyntaxNode& parent = *node->parent;
    if ((parent.is(Syntax::If) || parent.is(Syntax::Conditional)) && node == &parent[1])
      addTests(parent[0], "&&", "<=", tests);
    if (parent.is(Syntax::For) && node == &parent[3]) addTests(parent[1], "&&", "<=", tests);
    if (!parent.is(Syntax::Block)) continue;
    for (const SyntaxNode* earlier : parent.children)
      if (earlier->begin < node->begin && isEarlyExit(*earlier)) addTests((*earlier)[0], "||", ">", tests);
  }
  return tests;
}

/// Whether it counts from zero, in the block or in the grid. From one, `<=` is right and the index is wrong.
bool startsAtZero(const SyntaxNode& index) {
  const SyntaxNode& value = definitionOf(index);
  if (value.value) return value.value == 0;
  if (value.is(Syntax::Builtin)) return llvm::StringRef(value.name).contains("Idx");
  if (value.is(Syntax::Binary, "+")) return startsAtZero(value[0]) && startsAtZero(value[1]);
  if (value.is(Syntax::Binary, "*")) return startsAtZero(value[0]) || startsAtZero(value[1]);
  const SyntaxNode* counter = value.is(Syntax::Name) ? value.declaration : nullptr;
  if (!counter || !counter->is(Syntax::Variable) || isWithin(value, *counter)) return false;
  const auto onlyGrows = [](const SyntaxNode* use) {
    return !mayModify(*use) || use->parent->is(Syntax::Unary, "++") || use->parent->is(Syntax::Binary, "+=");
  };
  return llvm::all_of(counter->uses, onlyGrows) && startsAtZero((*counter)[0]);
}

/// An access behind the same test that has room for the last index, as in an array of `n + 1` offsets.
const SyntaxNode* accessThatNeeds(const SyntaxNode& test, const Kernel& kernel, const Run& run,
                                  const CheckContext& context) {
  const SyntaxNode* variable = core(test[0]).declaration;
  for (const Access& access : kernel.accesses) {
    const SyntaxNode* node = syntaxOf(access, kernel, context);
    const SyntaxNode* array = node ? baseVariableOf(*node) : nullptr;
    if (!array || !llvm::is_contained(looseTestsBefore(*node), &test) ||
        (variable && !dependsOn(*node, *variable)))
      continue;
    const auto overrunsIt = [&](const Overrun& overrun) {
      const SyntaxNode* other = syntaxOf(kernel.accesses[overrun.event.access], kernel, context);
      return other && baseVariableOf(*other) == array;
    };
    // Of a buffer whose size is out of sight, nothing can be said.
    const auto hasKnownSize = [&](const Array& each) { return each.name == array->name && each.bytes; };
    if (llvm::none_of(run.faults.overruns, overrunsIt) && access.op != AccessOp::Load &&
        llvm::any_of(run.arrays, hasKnownSize))
      return node;
  }
  return nullptr;
}

} // namespace

FixOffer tightenComparison(const CheckContext& context, const Kernel& kernel, const Run& run,
                           const Overrun& overrun) {
  const SyntaxNode* access = syntaxOf(kernel.accesses[overrun.event.access], kernel, context);
  if (!access || overrun.offset < 0) return std::nullopt;
  Patch patch;
  Audit audit(context);
  for (const SyntaxNode* test : looseTestsBefore(*access)) {
    if (!admitsLength(*test, *access)) continue;
    audit.require(startsAtZero((*test)[0]),
                  "'" + (*test)[0].text() + "' does not start at 0, so a tighter test would drop an element");
    if (const SyntaxNode* other = accessThatNeeds(*test, kernel, run, context))
      audit.require(false, "'" + other->text() + "' at " + placeOf(*other) + " may need the last index");
    audit.seesWhole(rootOf(*access));
    patch.rename(*test, test->name == "<=" ? "<" : ">=");
  }
  return audit.offer(patch, "keep the index below the length");
}

} // namespace cudalint::fixes
