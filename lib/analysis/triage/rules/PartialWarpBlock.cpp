#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const bool dependsOnShape =
      atHand.overrunOfKnownSize() || atHand.as<UnwrittenRead>() || atHand.as<MissedSync>();
  return Verdict::dropIf(dependsOnShape && atHand.trial.scenario.block.count() % kLanes != 0 &&
                         !atHand.showsWithRoundSizes() &&
                         llvm::any_of(atHand.symbolsOfBlock(), [&](SymbolId id) {
                           return atHand.symbol(id).origin != SymbolOrigin::Input;
                         }));
}

const RegisteredRule kRule({
    .name = "partial-warp-block",
    .reason = "The fault needs a block that is no whole number of warps, and a caller chooses the block. "
              "Callers pass whole warps.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
