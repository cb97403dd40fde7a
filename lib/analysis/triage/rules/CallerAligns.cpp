#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const auto* fault = atHand.as<Misalignment>();
  if (!fault || fault->arraySkew != 0) return Verdict::keep();
  const SymbolSet open = atHand.launch.symbolsOf(atHand.known(fault->event.access).address.all);
  const auto isTyped = [&](SymbolId id) { return atHand.symbol(id).origin == SymbolOrigin::Input; };
  if (!llvm::all_of(open, isTyped)) return Verdict::dropIf(true);
  if (open.empty() || atHand.showsWithRoundSizes()) return Verdict::keep();
  return atHand.followsOn([](const Evidence& other) { return other.as<Overrun>() || other.as<Overshoot>(); })
             ? Verdict::dropIf(true)
             : Verdict::demote(Premise::Kind::ChosenSize, "it takes a size that is not round");
}

const RegisteredRule kRule({
    .name = "caller-aligns",
    .reason =
        "A pitch or an offset that a caller passes, and that goes into the address of a wide access, is "
        "taken to keep it aligned. One that the program's user types is a warning, unless the kernel is "
        "already reported for needing round sizes.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
