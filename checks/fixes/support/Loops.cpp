#include "checks/fixes/support/Loops.h"

#include "checks/fixes/support/Effects.h"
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

/// It writes an element of a kernel's argument or of a global array, which the kernel names in no other way.
bool writesOwnElement(const SyntaxNode& update, const CountedLoop& loop) {
  const bool assignsRecord = update.callee == Callee::Standard && update.name == "operator=";
  if (!isUpdate(update) && !assignsRecord) return false;
  const SyntaxNode* element = &bare(update[0]);
  while (element->is(Syntax::Member) && (*element)[0].typeKind != TypeKind::Pointer)
    element = &bare((*element)[0]);
  const SyntaxNode* array = element->is(Syntax::Subscript) ? baseVariableOf(*element) : nullptr;
  if (!array || (array->parent && !array->parent->is(Syntax::Function))) return false;
  const auto isSameElement = [&](const SyntaxNode* use) {
    if (use->is(Syntax::Name) && &rootOf(*use) != &rootOf(loop.loop))
      return !reaches(loop.loop, [&](const SyntaxNode& part) { return &part == use; });
    const SyntaxNode* same =
        enclosing(*use, [&](const SyntaxNode& each) { return hasSameText(each, *element); });
    return isWithin(*use, loop.body()) && same && keepsAddressPrivate(*same, Atomics::Refused);
  };
  return followsCounter((*element)[1], loop) && llvm::all_of(array->uses, isSameElement);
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

bool followsCounter(const SyntaxNode& index, const CountedLoop& loop) {
  const SyntaxNode& value = definitionOf(index);
  if (value.is(Syntax::Name)) return value.declaration == &loop.counter;
  if (!value.is(Syntax::Binary) || !llvm::is_contained({"+", "-", "*"}, value.name)) return false;
  const size_t moving = dependsOn(value[0], loop.counter) ? 0 : 1;
  const SyntaxNode& other = value[1 - moving];
  const auto isLoaded = [&](const SyntaxNode& part) {
    return part.is(Syntax::Subscript) && isWithin(part, loop.loop);
  };
  return followsCounter(value[moving], loop) && !dependsOn(other, loop.counter) &&
         !dependsOn(other, isLoaded) && !(value.name == "*" && other.value == 0);
}

const SyntaxNode* outermostLoopAround(const SyntaxNode& node) {
  const SyntaxNode* loop = enclosing(node, isLoop);
  const SyntaxNode* outer = loop ? outermostLoopAround(*loop) : nullptr;
  return outer ? outer : loop;
}

bool auditIndependentTurns(const CountedLoop& loop, Audit& audit) {
  const SyntaxNode& function = rootOf(loop.loop);
  const auto staysInTurn = [&](const SyntaxNode& node) {
    if (&node == &loop.loop[2]) return true;
    if (!isWithin(node, loop.loop)) return isEffectless(node) || updatesLocalOf(node, function);
    if (node.is(Syntax::Jump))
      return node.name == "continue" || (node.name == "break" && enclosing(node, isLoop) != &loop.loop);
    return isEffectless(node) || updatesLocalOf(node, loop.body()) || writesOwnElement(node, loop);
  };
  return audit.seesWholeKernel(function) &&
         audit.understandsParts(function, [](const SyntaxNode&) { return true; }, staysInTurn);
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
      !isUnconditional)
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
