#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const Overrun* overrun = atHand.overrunOfKnownSize();
  if (!overrun) return Verdict::keep();
  const SymbolSet limiting = atHand.symbolsLimiting(overrun->event.access);
  return Verdict::dropIf(
      llvm::any_of(atHand.sizeOf(atHand.array(overrun->array)).symbols(), [&](SymbolId id) {
        return atHand.symbol(id).origin != SymbolOrigin::Input && !limiting.contains(id);
      }));
}

const RegisteredRule kRule({
    .name = "unknown-allocation-size",
    .reason = "The array is sized by a value from outside that the index does not depend on, and which is "
              "presumably large enough.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
