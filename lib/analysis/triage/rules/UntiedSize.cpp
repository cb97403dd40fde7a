#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

/// Leaves out the tests that all threads pass alike, which pick a path and bound no index.
SymbolSet symbolsBounding(const AccessFacts& access, const Case& atHand) {
  Origins bounding = access.address.all | access.address.loopBounds;
  for (const llvm::BranchInst* branch :
       branchesBefore(access.instruction->getParent(), atHand.facts().structure)) {
    const Dependence tested = atHand.facts().dependences.of(branch->getCondition());
    const bool isLocal =
        tested.all.blockAxes() == 0 &&
        (tested.all.threadAxes() != 0 || atHand.facts().structure.loops().getLoopFor(branch->getParent()));
    if (isLocal || (tested.all.blockAxes() & access.address.all.blockAxes()) != 0)
      bounding |= tested.all | tested.loopBounds;
  }
  return atHand.launch.symbolsOf(bounding);
}

Verdict judge(const Case& atHand) {
  const Overrun* overrun = atHand.overrunOfKnownSize();
  if (!overrun) return Verdict::keep();
  const Array& array = atHand.array(overrun->array);
  const SymbolValues& values = atHand.trial.scenario.values;
  const SymbolSet sizing = atHand.sizeOf(array).symbols();
  SymbolSet untied = symbolsBounding(atHand.known(overrun->event.access), atHand);
  // What picks the path may also be what a buffer is sized for.
  if (array.buffer || array.isDynamicShared) untied.merge(atHand.symbolsLimiting(overrun->event.access));
  std::erase_if(untied, [&](SymbolId id) {
    return atHand.roleOf(id) <= SymbolRole::Flag || atHand.roleOf(id) == SymbolRole::BlockShape ||
           sizing.contains(id) || atHand.launch.isStated(id, values) ||
           values.at(id) == atHand.symbol(id).usual;
  });
  if (untied.empty()) return Verdict::keep();
  const bool areTyped = llvm::all_of(untied, [&](SymbolId id) {
    return atHand.symbol(id).origin == SymbolOrigin::Input && atHand.symbol(id).name != kTurnName &&
           atHand.roleOf(id) == SymbolRole::Size;
  });
  if (!areTyped || array.buffer || array.isDynamicShared) return Verdict::dropIf(true);
  return Verdict::demote(Premise::Kind::ChosenSize,
                         "it takes " + describeValues(untied, values, atHand.launch.symbols) +
                             ", which the program does not refuse");
}

const RegisteredRule kRule({
    .name = "untied-size",
    .reason =
        "The index runs up to a size that nothing ties to the array's, and which may well be small enough. "
        "If the program's user types that size and the array is a declared one, it is a warning.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
