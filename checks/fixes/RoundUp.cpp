#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Launches.h"

namespace cudalint::fixes {
namespace {

/// The integer division that gives a count, also inside a `ceil` that comes too late.
const SyntaxNode* divisionIn(const SyntaxNode& count) {
  const SyntaxNode& value = definitionOf(count);
  if (value.is(Syntax::Call) && value.name.starts_with("ceil") && value.children.size() == 1)
    return divisionIn(value[0]);
  return value.is(Syntax::Binary, "/") && value.isInteger() ? &value : nullptr;
}

bool roundUpCount(const SyntaxNode* count, Patch& patch) {
  const SyntaxNode* division = count ? divisionIn(*count) : nullptr;
  if (!division || !division->isAnchorWritten) return false;
  const SyntaxNode& items = (*division)[0];
  const SyntaxNode& divisor = (*division)[1];
  patch.replace(*division, roundedUpQuotient(items.text(), divisor));
  return items.isWritten && divisor.isWritten && isPure(divisor);
}

const SyntaxNode* tripCountOf(const Operation& test, const Kernel& kernel, const CheckContext& context) {
  const SyntaxNode* condition =
      context.unit().source.syntax().nodeSpanning(context.expressionOf(test, kernel).range);
  return condition && condition->is(Syntax::Binary, "<") ? &(*condition)[1] : nullptr;
}

} // namespace

std::optional<Fix> roundUp(const CheckContext& context, const Kernel& kernel, const Run& run,
                           const DroppedTail& tail) {
  Patch patch;
  if (tail.loop) {
    if (!roundUpCount(tripCountOf(kernel.operations[*tail.loop], kernel, context), patch))
      return std::nullopt;
    return patch.unsafeFix("round the number of turns up");
  }
  const SyntaxNode* launch = syntaxOf(context.launchOf(run), context);
  if (!launch) return std::nullopt;
  // One finding stands for all the axes of a launch.
  for (const Run& each : kernel.runs)
    for (const DroppedTail& dropped : each.faults.droppedTails)
      if (each.launch == run.launch && !dropped.loop &&
          !roundUpCount(extentOf(*launch, LaunchPart::Grid, dropped.axis), patch))
        return std::nullopt;
  return patch.unsafeFix("round the number of blocks up");
}

} // namespace cudalint::fixes
