#include "analysis/scenarios/Describe.h"

namespace cudalint {
namespace {

SizeOrigin originOf(llvm::ArrayRef<Term> terms, const Scenario& scenario, const LaunchCase& launchCase) {
  const bool needsOtherDevice = llvm::any_of(scenario.values, [&](const auto& entry) {
    const Symbol& symbol = launchCase.symbols[entry.first];
    return symbol.origin == SymbolOrigin::Opaque && symbol.usual && entry.second > *symbol.usual;
  });
  if (launchCase.isGuessed || needsOtherDevice) return SizeOrigin::Chosen;
  SymbolSet symbols;
  for (const Term& term : terms)
    term.collectSymbols(symbols);
  const bool areStated =
      llvm::all_of(symbols, [&](SymbolId id) { return launchCase.isStated(id, scenario.values); });
  return symbols.empty() ? SizeOrigin::Constant : areStated ? SizeOrigin::Stated : SizeOrigin::Chosen;
}

/// As in `min(1024, n)`, which is written for a block.
bool isCappedAsBlock(const Term& size) {
  const Term core = size.core();
  return core.op() == TermOp::Select && llvm::any_of(core.operands().drop_front(), [](const Term& arm) {
           return arm.value() >= kLanes && arm.value() <= 1024U;
         });
}

BlockMistake blockMistakeOf(const Scenario& scenario, const LaunchCase& launchCase) {
  const Term& grid = launchCase.launch.grid[0];
  const Term& block = launchCase.launch.block[0];
  const std::optional<CoverTerms>& ofGrid = launchCase.covers[0];
  if (ofGrid) {
    const bool isBounded =
        llvm::any_of(block.symbols(), [&](SymbolId id) { return launchCase.statedBounds.contains(id); });
    const bool isCount = !block.value() && !isBounded && ofGrid->items.core().sameAs(block.core()) &&
                         ofGrid->divisor.value() > 1U;
    return isCount ? BlockMistake::ItemCount : BlockMistake::None;
  }
  // A plain `n / blocks` may be a share that is meant for each block; one that is rounded up counts blocks.
  const std::optional<CoverTerms> ofBlock = coverOf(block, launchCase.symbols);
  const bool isPlainQuotient = ofBlock &&
                               (block.core().op() == TermOp::SDiv || block.core().op() == TermOp::UDiv) &&
                               ofBlock->items.core().sameAs(ofBlock->numerator.core());
  return ofBlock && !isPlainQuotient && !isCappedAsBlock(block) &&
                 ofBlock->divisor.core().sameAs(grid.core()) && scenario.grid.x % kLanes == 0
             ? BlockMistake::Swapped
             : BlockMistake::None;
}

} // namespace

Run describeRun(const Scenario& scenario, const LaunchCase& launchCase) {
  const Launch& launch = launchCase.launch;
  TermEvaluator evaluate(scenario.values);
  Run run{.grid = scenario.grid,
          .block = scenario.block,
          .cluster = launchCase.clusterIn(scenario.values),
          .sharedBytes = launch.sharedBytes ? evaluate(launch.sharedBytes) : 0,
          .origins = {originOf(launch.grid, scenario, launchCase),
                      originOf(launch.block, scenario, launchCase),
                      originOf(launch.sharedBytes, scenario, launchCase),
                      originOf(launch.cluster, scenario, launchCase)},
          .blockMistake = blockMistakeOf(scenario, launchCase)};
  if (launch.sharedBytesAllowed)
    run.sharedBytesAllowed = launch.sharedBytesAllowed.sameAs(launch.sharedBytes)
                                 ? run.sharedBytes
                                 : launch.sharedBytesAllowed.value().value_or(INT32_MAX);
  for (unsigned axis = 0; axis < kAxes; ++axis)
    if (launchCase.covers[axis]) run.covers[axis] = launchCase.covers[axis]->evaluate(evaluate);
  SymbolSet shown = scenario.moved;
  for (const auto& [symbol, role] : launchCase.roles)
    if (role >= SymbolRole::Size) shown.insert(symbol);
  run.values = describeValues(shown, scenario.values, launchCase.symbols);
  return run;
}

} // namespace cudalint
