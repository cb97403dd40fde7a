#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

/// A guess at a value from code that was not followed has left a buffer with nothing in it.
bool hasEmptiedBuffer(const Case& atHand) {
  const Overrun* overrun = atHand.overrunOfKnownSize();
  if (!overrun || !atHand.array(overrun->array).buffer || atHand.array(overrun->array).bytes > 0)
    return false;
  return llvm::any_of(atHand.sizeOf(atHand.array(overrun->array)).symbols(),
                      [&](SymbolId id) { return atHand.symbol(id).origin == SymbolOrigin::Opaque; });
}

Verdict judge(const Case& atHand) {
  return Verdict::dropIf(atHand.trial.scenario.hasDegenerateSize || hasEmptiedBuffer(atHand));
}

const RegisteredRule kRule({
    .name = "degenerate-size",
    .reason = "The path was reached only by making a size zero or negative. Code that tests for that is "
              "defensive, and need not be right in every other way. Nor does a guess count that leaves a "
              "buffer empty.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
