#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const UnwrittenRead* read = atHand.as<UnwrittenRead>();
  if (!read) return Verdict::keep();
  const auto outsideSizesOf = [&](AccessId access) {
    return llvm::count_if(atHand.symbolsLimiting(access), [&](SymbolId id) {
      return atHand.symbol(id).origin != SymbolOrigin::Input && atHand.roleOf(id) != SymbolRole::BlockShape;
    });
  };
  // One size alone is the `if (t < n)` that leaves the end of a tile unfilled.
  return Verdict::dropIf(outsideSizesOf(read->event.access) > 0 ||
                         llvm::any_of(atHand.storesBeside(read->event.access), [&](AccessId store) {
                           return !atHand.access(store).isUpdate && outsideSizesOf(store) > 1;
                         }));
}

const RegisteredRule kRule({
    .name = "caller-sized-read",
    .reason = "How far the read goes depends on a size from outside, or which part is filled on several. A "
              "caller keeps the one within the other.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
