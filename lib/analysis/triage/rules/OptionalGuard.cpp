#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const Overshoot* overshoot = atHand.as<Overshoot>();
  if (!overshoot || !overshoot->hasIdleGuard) return Verdict::keep();
  return Verdict::dropIf(
      llvm::any_of(atHand.launch.symbolsOf(atHand.known(overshoot->access).control.all.slots()),
                   [&](SymbolId id) { return atHand.roleOf(id) == SymbolRole::Flag; }));
}

const RegisteredRule kRule({
    .name = "optional-guard",
    .reason = "A flag switches the guard off, as in `!check || i < n`. The caller that clears it knows that "
              "the sizes divide.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
