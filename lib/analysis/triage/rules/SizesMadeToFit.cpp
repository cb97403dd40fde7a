#include "analysis/symbolic/IrTerms.h"
#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

bool gridIsMeantToFit(const DroppedTail& tail, const Case& atHand) {
  const Run& run = atHand.trial.run;
  SymbolSet symbols = atHand.launch.covers[tail.axis]->items.symbols();
  atHand.launch.covers[tail.axis]->divisor.collectSymbols(symbols);
  const bool isPlainLine =
      run.grid.count() == run.grid.x && run.block.count() == run.block.x && tail.divisor == run.block.x;
  return (atHand.access(tail.site.index).unguardedAxes >> tail.axis & 1) != 0 &&
         llvm::any_of(symbols, [&](SymbolId id) {
           const SymbolOrigin origin = atHand.symbol(id).origin;
           return origin == SymbolOrigin::Opaque ||
                  (origin == SymbolOrigin::Parameter && (symbols.size() > 1 || !isPlainLine));
         });
}

bool loopIsMeantToFit(const DroppedTail& tail, const Case& atHand) {
  const LaunchCase& launch = atHand.launch;
  const Run& run = atHand.trial.run;
  const TileLoop& loop = *std::ranges::find(atHand.facts().tileLoops, *tail.loop, &TileLoop::test);
  IrTerms terms(atHand.facts(), launch.launch, launch.slotTerms);
  const Term items = terms.of(loop.items);
  SymbolSet symbols = items.symbols();
  terms.of(loop.divisor).collectSymbols(symbols);
  const auto allAre = [&](SymbolOrigin origin) {
    return llvm::all_of(symbols, [&](SymbolId id) { return atHand.symbol(id).origin == origin; });
  };
  const bool gridRoundsUp = llvm::any_of(llvm::seq(kAxes), [&](unsigned axis) {
    const std::optional<Cover>& cover = run.covers[axis];
    return cover && launch.covers[axis]->items.core().sameAs(items.core()) &&
           run.grid[axis] * cover->divisor > cover->items;
  });
  const bool isOneParameter = !launch.isGuessed && symbols.size() == 1 && allAre(SymbolOrigin::Parameter);
  return !allAre(SymbolOrigin::Input) && !isOneParameter && !gridRoundsUp && !loop.guardsElsewhere;
}

Verdict judge(const Case& atHand) {
  const DroppedTail* tail = atHand.as<DroppedTail>();
  if (!tail) return Verdict::keep();
  return Verdict::dropIf(
      (tail->kind == DroppedTail::Kind::GridRoundsDown && gridIsMeantToFit(*tail, atHand)) ||
      (tail->kind == DroppedTail::Kind::LoopRoundsDown && loopIsMeantToFit(*tail, atHand)));
}

const RegisteredRule kRule({
    .name = "sizes-made-to-fit",
    .reason = "A kernel or a tile loop with no guard is meant for sizes that divide, and its sizes come from "
              "afar, where they are presumably made to fit.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
