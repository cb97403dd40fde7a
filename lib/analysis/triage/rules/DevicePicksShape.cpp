#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  if (!atHand.overrunOfKnownSize() && !atHand.as<UnwrittenRead>()) return Verdict::keep();
  return Verdict::dropIf(llvm::any_of(atHand.launch.launch.block, [&](const Term& size) {
    return llvm::any_of(size.symbols(), [&](SymbolId id) {
      return atHand.symbol(id).origin == SymbolOrigin::Opaque && !atHand.symbol(id).usual &&
             (atHand.roleOf(id) == SymbolRole::Flag ||
              (size.core().op() == TermOp::Select && atHand.roleOf(id) != SymbolRole::Size));
    });
  }));
}

const RegisteredRule kRule({
    .name = "device-picks-shape",
    .reason = "A value that could not be followed and that the kernel is not given, such as the device's "
              "architecture, picks the block. The kernel may be compiled for another pick.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
