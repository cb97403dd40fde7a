#include "checks/fixes/Fixes.h"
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

bool isEarlyExit(const SyntaxNode& statement) {
  if (!statement.is(Syntax::If)) return false;
  const SyntaxNode& arm = statement[1];
  return (arm.is(Syntax::Block) && !arm.children.empty() ? *arm.children.back() : arm).is(Syntax::Jump);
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

} // namespace

std::optional<Fix> tightenComparison(const CheckContext& context, const Kernel& kernel,
                                     const Overrun& overrun) {
  const SyntaxNode* access = syntaxOf(kernel.accesses[overrun.touch.access], kernel, context);
  if (!access || overrun.offset < 0) return std::nullopt;
  Patch patch;
  for (const SyntaxNode* test : looseTestsBefore(*access))
    if (admitsLength(*test, *access)) patch.rename(*test, test->name == "<=" ? "<" : ">=");
  return patch.unsafeFix("keep the index below the length");
}

} // namespace cudalint::fixes
