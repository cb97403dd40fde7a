#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const Overrun* overrun = atHand.as<Overrun>();
  if (!overrun || overrun->bound) return Verdict::keep();
  SymbolSet symbols = atHand.symbolsLimiting(overrun->event.access);
  atHand.sizeOf(atHand.array(overrun->array)).collectSymbols(symbols);
  if (overrun->impliedBytes)
    return Verdict::dropIf(
        llvm::any_of(symbols, [&](SymbolId id) { return atHand.symbol(id).origin == SymbolOrigin::Opaque; }));
  const auto opaqueSizes = llvm::count_if(symbols, [&](SymbolId id) {
    return atHand.symbol(id).origin == SymbolOrigin::Opaque && !atHand.symbol(id).usual &&
           atHand.roleOf(id) == SymbolRole::Size;
  });
  const bool isUnguarded = atHand.access(overrun->event.access).unguardedAxes != 0;
  return Verdict::dropIf(opaqueSizes > (isUnguarded ? 1 : 0) && !atHand.showsWithRoundSizes());
}

const RegisteredRule kRule({
    .name = "related-opaque-sizes",
    .reason = "The overrun needs odd values of sizes that could not be followed. They may be related, or be "
              "multiples of a vector, in ways that make it fit.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
