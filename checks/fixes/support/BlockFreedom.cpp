#include "checks/fixes/support/BlockFreedom.h"

#include "checks/fixes/support/Effects.h"
#include "checks/fixes/support/Intervals.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint {
namespace {

/// Whether the value, directly or through a variable, goes nowhere but to that part of a `for`.
bool servesOnlyLoops(const SyntaxNode& value, size_t part) {
  const SyntaxNode& user = *value.parent;
  if (user.is(Syntax::Parentheses) || user.is(Syntax::Cast)) return servesOnlyLoops(user, part);
  const SyntaxNode& holder = user.is(Syntax::Variable) ? *user.parent : user;
  if (holder.parent && holder.parent->is(Syntax::For)) return &(*holder.parent)[part] == &holder;
  return user.is(Syntax::Variable) &&
         llvm::all_of(user.uses, [&](const SyntaxNode* use) { return servesOnlyLoops(*use, part); });
}

/// Whether it is a part of a global index by `blockDim`, or of the step of a grid-stride loop.
bool servesGlobalIndex(const SyntaxNode& value, unsigned axis, bool strides) {
  const SyntaxNode& user = *value.parent;
  if (isGlobalIndex(value, axis) && value.is(Syntax::Binary))
    return dependsOnBuiltin(value, "blockDim") && (!strides || servesOnlyLoops(value, 0));
  if (value.is(Syntax::Binary, "*") && dependsOnBuiltin(value, "gridDim") &&
      dependsOnBuiltin(value, "blockDim"))
    return servesOnlyLoops(value, 2);
  if (user.is(Syntax::Variable))
    return llvm::all_of(user.uses,
                        [&](const SyntaxNode* use) { return servesGlobalIndex(*use, axis, strides); });
  const bool isPart = user.is(Syntax::Parentheses) || user.is(Syntax::Cast) || user.is(Syntax::Binary, "*") ||
                      user.is(Syntax::Binary, "+");
  return isPart && servesGlobalIndex(user, axis, strides);
}

bool tellsPlace(const SyntaxNode& node) {
  if (node.is(Syntax::Name))
    return !node.declaration &&
           llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, node.name);
  return node.is(Syntax::Builtin) || (node.declaration && node.declaration->is(Syntax::Function) &&
                                      dependsOnBuiltin(*node.declaration, ""));
}

} // namespace

const SyntaxNode* soleIndexOf(const SyntaxNode& function, const Dim3& block) {
  const SyntaxNode& body = *function.children.back();
  const Nodes places = findAll(body, tellsPlace);
  if (places.empty()) return nullptr;
  const auto isIndex = [](const SyntaxNode& node) {
    return node.is(Syntax::Binary) && isGlobalIndex(node, 0);
  };
  const bool isBlockNumber =
      block.x == 1 && places.size() == 1 && places.front()->is(Syntax::Builtin, "blockIdx.x");
  const SyntaxNode* index = isBlockNumber ? places.front() : enclosing(*places.front(), isIndex);
  const auto isInside = [&](const SyntaxNode* place) { return isWithin(*place, *index); };
  if (!index || !llvm::all_of(places, isInside)) return nullptr;
  const auto isOtherWidth = [&](const SyntaxNode& node) {
    return node.value && !node.parent->value && node.value != block.x;
  };
  const SyntaxNode& statement = statementOf(*index);
  return statement.is(Syntax::Declaration) && statement.parent == &body && !containsAny(*index, isOtherWidth)
             ? index
             : nullptr;
}

bool auditFollowsBlockSize(const Kernel& kernel, const SyntaxNode& function, Audit& audit) {
  const auto isUnderstood = [&](const SyntaxNode& node) {
    const unsigned axis = node.is(Syntax::Builtin) ? node.name.back() - 'x' : kAxes;
    return axis < kAxes && servesGlobalIndex(node, axis, (kernel.gridDimAxes >> axis & 1) != 0);
  };
  return audit.require(!isCooperative(kernel, function), "the threads of a block work together") &&
         audit.require(kernel.maxThreads == 0, "__launch_bounds__ fixes the block's size") &&
         audit.seesWholeKernel(function) && audit.understandsParts(function, tellsPlace, isUnderstood) &&
         auditGuards(kernel, function, audit);
}

bool auditGuards(const Kernel& kernel, const SyntaxNode& function, Audit& audit) {
  const Nodes effects = outwardEffectsOf(function);
  const auto boundsIndex = [](const KnownComparison& fact) {
    return (fact.comparison.starts_with("<") || fact.comparison == "==") &&
           dependsOnBuiltin(*fact.left, "blockIdx");
  };
  const auto isGuarded = [](const Access& access) { return access.unguardedAxes == 0; };
  return audit.require(llvm::all_of(kernel.accesses, isGuarded), "more threads would run past the data") &&
         audit.understandsParts(
             function, [&](const SyntaxNode& node) { return llvm::is_contained(effects, &node); },
             [&](const SyntaxNode& effect) { return llvm::any_of(factsAt(effect), boundsIndex); });
}

} // namespace cudalint
