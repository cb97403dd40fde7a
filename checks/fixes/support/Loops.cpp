#include "checks/fixes/support/Loops.h"

#include "checks/fixes/support/Launches.h"

namespace cudalint {
namespace {

std::string widenedFor(const SyntaxNode& counter, llvm::StringRef builtin) {
  return counter.bytes > 4 ? ("static_cast<" + counter.type + ">(" + builtin + ")").str() : builtin.str();
}

/// The initialiser of a variable that has no other use, so that `stride` keeps its meaning; else the use.
const SyntaxNode& placeToEdit(const SyntaxNode& expression LLVM_LIFETIME_BOUND) {
  const SyntaxNode* variable = expression.is(Syntax::Name) ? expression.declaration : nullptr;
  const bool isPrivate = variable && variable->uses.size() == 1 && variable->parent && !expression.value;
  return isPrivate ? (*variable)[0] : expression;
}

bool isPrivateToTurn(const SyntaxNode& target, const CountedLoop& loop) {
  const SyntaxNode* variable = baseVariableOf(target);
  if (!variable) return false;
  if (isWithin(*variable, loop.body()))
    return target.is(Syntax::Name) ? variable->typeKind != TypeKind::Reference
                                   : variable->typeKind == TypeKind::Other || variable->children.size() > 1;
  const auto isSameElement = [&](const SyntaxNode* use) {
    return !isWithin(*use, loop.body()) ||
           hasSameText(*use->parent, target.is(Syntax::Member) ? target[0] : target);
  };
  const bool isScattered = containsAny(target, [&](const SyntaxNode& part) {
    return part.is(Syntax::Subscript) &&
           dependsOn(part[1], [](const SyntaxNode& index) { return index.is(Syntax::Subscript); });
  });
  return !target.is(Syntax::Name) && !isScattered && dependsOn(target, loop.counter) &&
         llvm::all_of(variable->uses, isSameElement);
}

} // namespace

const SyntaxNode* CountedLoop::bound() const {
  const SyntaxNode& test = condition();
  return test.is(Syntax::Binary, "<") && core(test[0]).declaration == &counter ? &test[1] : nullptr;
}

std::optional<CountedLoop> asCountedLoop(const SyntaxNode* loop) {
  if (!loop || !loop->is(Syntax::For)) return std::nullopt;
  const SyntaxNode& start = (*loop)[0];
  const SyntaxNode& step = (*loop)[2];
  const bool isAddition = step.is(Syntax::Binary, "+=");
  if (!start.is(Syntax::Declaration) || start.children.size() != 1 ||
      !(isAddition || step.is(Syntax::Unary, "++")))
    return std::nullopt;
  const SyntaxNode& counter = start[0];
  const auto changesIt = [&](const SyntaxNode* use) { return use != &step[0] && mayModify(*use); };
  if (step[0].declaration != &counter || !counter.isInteger() || llvm::any_of(counter.uses, changesIt))
    return std::nullopt;
  return CountedLoop{*loop, counter, isAddition ? &step[1] : nullptr};
}

const SyntaxNode* outermostLoopAround(const SyntaxNode& node) {
  const SyntaxNode* loop = enclosing(node, isLoop);
  const SyntaxNode* outer = loop ? outermostLoopAround(*loop) : nullptr;
  return outer ? outer : loop;
}

bool hasIndependentTurns(const CountedLoop& loop) {
  return !containsAny(loop.body(), [&](const SyntaxNode& node) {
    if (node.is(Syntax::Jump))
      return node.name != "continue" && (node.name != "break" || enclosing(node, isLoop) == &loop.loop);
    if (node.is(Syntax::Call))
      return llvm::any_of(node.children, [](const SyntaxNode* argument) {
        return argument->typeKind == TypeKind::Pointer ||
               (argument->is(Syntax::Name) && mayModify(*argument));
      });
    return isUpdate(node) && !isPrivateToTurn(bare(node[0]), loop);
  });
}

bool isGridStride(const CountedLoop& loop) {
  return loop.step && isGlobalIndex(loop.start(), 0) && dependsOnBuiltin(*loop.step, "gridDim.x");
}

std::string gridStrideFor(const SyntaxNode& counter) {
  return widenedFor(counter, "blockDim.x") + " * gridDim.x";
}

bool spreadOverGrid(const CountedLoop& loop, Patch& patch) {
  const bool isSerial = loop.start().value == 0 && loop.hasUnitStep();
  const bool isBlockStride = definitionOf(loop.start()).is(Syntax::Builtin, "threadIdx.x") && loop.step &&
                             definitionOf(*loop.step).is(Syntax::Builtin, "blockDim.x");
  const auto isBuiltin = [](const SyntaxNode& node) { return node.is(Syntax::Builtin); };
  const bool isUnconditional = loop.loop.parent->parent->is(Syntax::Function);
  if (!(isSerial || isBlockStride) || !loop.bound() || dependsOn(*loop.bound(), isBuiltin) ||
      !isUnconditional || !hasIndependentTurns(loop))
    return false;
  // Where the body tells blocks or threads apart, they do not all do the same work.
  if (dependsOnBuiltin(loop.body(), "blockIdx") || (isSerial && dependsOnBuiltin(loop.body(), "threadIdx")))
    return false;

  patch.replace(placeToEdit(loop.start()),
                widenedFor(loop.counter, "blockIdx.x") + " * blockDim.x + threadIdx.x");
  if (loop.step)
    patch.replace(placeToEdit(*loop.step), gridStrideFor(loop.counter));
  else
    patch.replace(loop.loop[2], loop.counter.name + " += " + gridStrideFor(loop.counter));
  return true;
}

} // namespace cudalint
