#include "checks/fixes/rows/RowPlan.h"

#include "checks/fixes/support/Effects.h"
#include "checks/fixes/support/Rewriting.h"
#include "gpu/Transactions.h"

#include <set>

namespace cudalint {
namespace {

bool isPrinting(const SyntaxNode& node) { return node.is(Syntax::Call, "printf"); }

/// The argument or global array that a pointer is derived from, or null.
const SyntaxNode* originOf(const SyntaxNode& pointer) {
  const SyntaxNode& node = core(pointer);
  if (node.is(Syntax::Binary, "+") || node.is(Syntax::Binary, "-") || node.is(Syntax::Unary, "&"))
    return originOf(node[0]);
  const SyntaxNode* variable = baseVariableOf(node);
  if (!variable || !variable->parent || variable->parent->is(Syntax::Function)) return variable;
  return isNeverModified(*variable) && !isWithin(node, *variable) ? originOf((*variable)[0]) : nullptr;
}

bool isStore(const SyntaxNode& effect) {
  return isUpdate(effect) || (effect.callee == Callee::Standard && effect.name == "operator=");
}

/// What an effect may write to.
const SyntaxNode* targetOf(const SyntaxNode& effect) {
  return isStore(effect) || isAtomicCall(effect) ? originOf(effect[0]) : nullptr;
}

bool isPlainEffect(const SyntaxNode& effect) {
  const auto changesLocal = [&](const SyntaxNode& node) { return updatesLocalOf(node, rootOf(effect)); };
  return (isPrinting(effect) || targetOf(effect)) && isStatement(effect) &&
         !containsAny(effect, changesLocal);
}

bool writesOwnTurn(const SyntaxNode& store, const CountedLoop& loop) {
  const auto isOwnIndex = [&](const SyntaxNode& node) {
    return node.is(Syntax::Subscript) && baseVariableOf(node) == baseVariableOf(store[0]) &&
           followsCounter(node[1], loop);
  };
  return containsAny(store[0], isOwnIndex);
}

bool isShort(const SyntaxNode& node) {
  const std::optional<CountedLoop> loop = asCountedLoop(&node);
  return loop && loop->bound() && loop->bound()->value && *loop->bound()->value < gpu::kWarpSize;
}

std::optional<SplitLoop> asSplitLoop(const SyntaxNode& node) {
  const std::optional<CountedLoop> loop = asCountedLoop(&node);
  if (!loop || !loop->hasUnitStep() || !loop->bound() || loop->counter.bytes < 4 || !isPure(loop->start()))
    return std::nullopt;
  const auto staysInTurn = [&](const SyntaxNode& part) {
    if (part.is(Syntax::Jump))
      return part.name == "continue" || (part.name == "break" && enclosing(part, isLoop) != &node);
    if (isEffectless(part) || updatesLocalOf(part, rootOf(node))) return true;
    return isPlainEffect(part) && (isStore(part) ? writesOwnTurn(part, *loop) : part.name == "atomicAdd");
  };
  if (isShort(node) || dependsOn(*loop->bound(), loop->counter) ||
      containsAny(node, std::not_fn(staysInTurn)))
    return std::nullopt;
  std::optional<std::vector<Carried>> carried = carriedBy(*loop);
  return carried ? std::optional(SplitLoop{*loop, std::move(*carried)}) : std::nullopt;
}

/// An expression with the loop's own variables spelled out, and its counter as its start. Elements of one
/// shape fall to the same lanes.
std::string shapeOf(const SyntaxNode& expression, const CountedLoop& loop) {
  const SyntaxNode& node = bare(expression);
  const SyntaxNode* variable = node.is(Syntax::Name) ? node.declaration : nullptr;
  if (variable == &loop.counter) return "<" + shapeOf(loop.start(), loop) + ">";
  if (variable && &definitionOf(node) != &node) return shapeOf(definitionOf(node), loop);
  // One that changes may differ at each use.
  if (variable && !isNeverModified(*variable)) return placeOf(node) + std::to_string(node.begin);
  std::string shape = node.children.empty() ? node.text().str() : node.name;
  for (const SyntaxNode* child : node.children)
    shape += "(" + shapeOf(*child, loop) + ")";
  return shape;
}

/// Each element of that array is only ever touched by one lane.
bool auditOwnership(const SyntaxNode& array, const RowPlan& plan, Audit& audit) {
  const SyntaxNode& function = rootOf(plan.loops.front().loop.loop);
  const auto leadsThere = [&](const SyntaxNode& node) {
    return node.is(Syntax::Name) && node.declaration &&
           (node.declaration == &array || (node.typeKind == TypeKind::Pointer && originOf(node) == &array));
  };
  std::set<std::string> owners;
  const auto hasOwner = [&](const SyntaxNode& use) {
    const SyntaxNode& statement = statementOf(use);
    const bool isIndexed = use.parent->is(Syntax::Subscript) && !use.parent->parent->is(Syntax::Unary, "&");
    const auto split =
        llvm::find_if(plan.loops, [&](const SplitLoop& each) { return isWithin(use, each.loop.body()); });
    const SyntaxNode* alias =
        enclosing(use, [](const SyntaxNode& each) { return each.is(Syntax::Variable); });
    if (alias && alias->typeKind == TypeKind::Pointer && !isIndexed) return isNeverModified(*alias);
    if (isAtomicCall(statement) && isWithin(use, statement[0]))
      owners.insert("atomics");
    else if (llvm::is_contained(plan.ofFirstLane, &statement))
      owners.insert("first lane");
    else if (split != plan.loops.end() && isIndexed)
      owners.insert(shapeOf(*use.parent, split->loop));
    else
      return false;
    return owners.size() == 1;
  };
  return audit.understandsParts(function, leadsThere, hasOwner);
}

} // namespace

std::optional<RowPlan> planRows(const SyntaxNode& loop, Audit& audit) {
  const SyntaxNode& function = rootOf(loop);
  RowPlan plan;
  const auto isCandidate = [&](const SyntaxNode& node) {
    return &node == &loop ||
           (isLoop(node) && !isWithin(node, loop) && !containsAny(*node.children.back(), isLoop));
  };
  for (const SyntaxNode* candidate : findAll(function, isCandidate)) {
    if (std::optional<SplitLoop> split = asSplitLoop(*candidate))
      plan.loops.push_back(std::move(*split));
    else if (candidate == &loop || !isShort(*candidate)) // All 32 lanes would repeat it.
      return std::nullopt;
  }
  const Nodes effects = outwardEffectsOf(function);
  const auto isEffect = [&](const SyntaxNode& node) { return llvm::is_contained(effects, &node); };
  // Writes through these are not followed.
  const auto hidesAccess = [](const SyntaxNode& node) {
    return node.is(Syntax::Lambda) || (node.is(Syntax::Variable) && node.typeKind == TypeKind::Reference);
  };
  if (containsAny(function, hidesAccess) || !audit.understandsParts(function, isEffect, isPlainEffect))
    return std::nullopt;
  for (const SyntaxNode* effect : effects)
    if (llvm::none_of(plan.loops, [&](const SplitLoop& each) { return isWithin(*effect, each.loop.loop); }))
      plan.ofFirstLane.push_back(effect);
  for (const SyntaxNode* effect : effects)
    if (const SyntaxNode* array = targetOf(*effect)) auditOwnership(*array, plan, audit);
  return plan;
}

} // namespace cudalint
