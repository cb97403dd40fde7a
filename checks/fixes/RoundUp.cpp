#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Audit.h"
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

/// Whether a value that grows by one goes only where that is meant: to `count`, to grids of the same kernel,
/// and to the sizes of buffers with an element for each block. A product with the block's size is none.
bool followsCount(const SyntaxNode& value, const SyntaxNode& count, Audit& audit) {
  if (value.is(Syntax::Unparsed)) return false;
  if (&value == &count && !enclosing(count, [](const SyntaxNode& each) { return each.is(Syntax::Variable); }))
    return true;
  const SyntaxNode& user = *value.parent;
  if (user.is(Syntax::Variable))
    return audit.understandsUses(user,
                                 [&](const SyntaxNode& use) { return followsCount(use, count, audit); });
  if (user.is(Syntax::Call) && user.parent->is(Syntax::Launch) && &user == &(*user.parent)[0])
    return &value == &user[0] && user.parent->declaration &&
           llvm::any_of(user.parent->declaration->uses, [&](const SyntaxNode* launch) {
             return isLaunch(*launch) && dependsOn(partOf(*launch, LaunchPart::Grid),
                                                   [&](const SyntaxNode& part) { return &part == &count; });
           });
  if (user.is(Syntax::Call) && user.callee == Callee::Standard && !user.name.starts_with("ceil"))
    return user.name == "printf" || llvm::StringRef(user.name).contains_insensitive("alloc") ||
           user.name.starts_with("cudaMem");
  // The host's loop over the blocks' results.
  if (user.is(Syntax::Binary, "<"))
    return user.parent->is(Syntax::For) && &user[1] == &value && !rootOf(user).isKernel;
  const bool isInBytes =
      user.is(Syntax::Binary, "*") && (user[0].is(Syntax::Size) || user[1].is(Syntax::Size));
  const bool passesOn = isInBytes || user.is(Syntax::Parentheses) || user.is(Syntax::Cast) ||
                        user.is(Syntax::Construct) || user.is(Syntax::Member) ||
                        (user.is(Syntax::Call) && user.name.starts_with("ceil"));
  return passesOn && followsCount(user, count, audit);
}

bool roundUpCount(const SyntaxNode* count, Patch& patch, Audit& audit) {
  const SyntaxNode* division = count ? divisionIn(*count) : nullptr;
  if (!division || !division->isAnchorWritten) return false;
  const SyntaxNode& items = (*division)[0];
  const SyntaxNode& divisor = (*division)[1];
  patch.replace(*division, roundedUpQuotient(items.text(), divisor));
  return audit.require(followsCount(*division, *count, audit),
                       "the quotient is used for something else too") &&
         items.isWritten && divisor.isWritten && isPure(divisor);
}

const SyntaxNode* tripCountOf(const Operation& test, const Kernel& kernel, const CheckContext& context) {
  const SyntaxNode* condition =
      context.unit().source.syntax().nodeSpanning(context.expressionOf(test, kernel).range);
  return condition && condition->is(Syntax::Binary, "<") ? &(*condition)[1] : nullptr;
}

} // namespace

FixOffer roundUp(const CheckContext& context, const Kernel& kernel, const Run& run, const DroppedTail& tail) {
  const SyntaxNode* function = syntaxOf(kernel, context);
  Audit audit(context);
  // Only what is in sight can show that the last block stays within the data.
  if (!function || !audit.seesWholeKernel(*function)) return audit.refusal();
  Patch patch;
  if (tail.loop) {
    if (!roundUpCount(tripCountOf(kernel.operations[*tail.loop], kernel, context), patch, audit))
      return audit.refusal();
    return audit.offer(patch, "round the number of turns up");
  }
  const SyntaxNode* launch = syntaxOf(context.launchOf(run), context);
  if (!launch) return std::nullopt;
  // One finding stands for all the axes of a launch.
  for (const Run& each : kernel.runs)
    for (const DroppedTail& dropped : each.faults.droppedTails)
      if (each.launch == run.launch && !dropped.loop &&
          !roundUpCount(extentOf(*launch, LaunchPart::Grid, dropped.axis), patch, audit))
        return audit.refusal();
  return audit.offer(patch, "round the number of blocks up");
}

} // namespace cudalint::fixes
