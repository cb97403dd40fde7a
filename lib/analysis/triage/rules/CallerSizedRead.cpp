#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const UnwrittenRead* read = atHand.as<UnwrittenRead>();
  return Verdict::dropIf(read && llvm::any_of(atHand.symbolsLimiting(read->event.access), [&](SymbolId id) {
                           return atHand.symbol(id).origin != SymbolOrigin::Input &&
                                  atHand.roleOf(id) != SymbolRole::BlockShape;
                         }));
}

const RegisteredRule kRule({
    .name = "caller-sized-read",
    .reason = "How far the read goes depends on a size from outside, which a caller keeps within the part "
              "that was filled.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
