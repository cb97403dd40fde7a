#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const Overflow* overflow = atHand.as<Overflow>();
  if (!overflow) return Verdict::keep();
  if (atHand.trial.scenario.showsLimit) return Verdict::keep();
  const SymbolValues& values = atHand.trial.scenario.values;
  const Dependence operands = atHand.facts().dependences.of(atHand.facts().operations[overflow->operation]);
  const SymbolSet symbols = atHand.launch.symbolsOf(operands.all | operands.loopBounds);
  if (atHand.trial.scenario.kind == Scenario::Kind::Huge &&
      llvm::any_of(symbols, [&](SymbolId id) { return atHand.symbol(id).bits == 64; }))
    return Verdict::demote(Premise::Kind::ChosenSize,
                           "it takes sizes that their 64-bit types allow: " +
                               describeValues(symbols, values, atHand.launch.symbols));
  return Verdict::dropIf(
      overflow->restsOnData || atHand.launch.isGuessed ||
      !llvm::all_of(symbols, [&](SymbolId id) { return atHand.launch.isStated(id, values); }));
}

const RegisteredRule kRule({
    .name = "modest-sizes",
    .reason = "An index wraps only for values that the analysis chose. It counts if the source states those "
              "sizes, is a warning if they are or were 64 bits wide, and is otherwise left to `size-limit`.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
