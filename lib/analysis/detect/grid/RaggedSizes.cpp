#include "analysis/detect/grid/GridFit.h"

#include <llvm/IR/PatternMatch.h>

namespace cudalint {
namespace {

/// The parameter and the step of `for (k = 0; k < n; k += step)` or `for (t = 0; t < (n + step - 1) / step;
/// ++t)`.
std::optional<std::pair<const llvm::Value*, uint64_t>> tilingOf(const llvm::Loop& loop,
                                                                const KernelFacts& facts) {
  using namespace llvm::PatternMatch;
  const llvm::BranchInst* exit = conditionalBranchOf(*loop.getHeader());
  const auto* test = exit ? llvm::dyn_cast<llvm::ICmpInst>(exit->getCondition()) : nullptr;
  const auto* counter = test ? llvm::dyn_cast<llvm::PHINode>(withoutCasts(test->getOperand(0))) : nullptr;
  uint64_t step = 0;
  if (!counter || counter->getParent() != loop.getHeader() || !loop.getLoopLatch() ||
      facts.dependences.of(counter).all.variesByThread() ||
      !match(counter->getIncomingValueForBlock(loop.getLoopLatch()),
             m_Add(m_Specific(counter), m_ConstantInt(step))))
    return std::nullopt;
  const llvm::Value* limit = withoutCasts(test->getOperand(1));
  if (primitiveOf(*limit) == Primitive::Parameter) return std::pair{limit, step};
  const Slice slice = operandSliceOf(limit, facts.structure);
  const auto isParameter = [](const llvm::Value* part) { return primitiveOf(*part) == Primitive::Parameter; };
  const auto quotient = llvm::find_if(
      slice, [&](const llvm::Value* part) { return match(part, m_IDiv(m_Value(), m_ConstantInt(step))); });
  if (quotient == slice.end() || llvm::count_if(slice, isParameter) != 1) return std::nullopt;
  return std::pair{*llvm::find_if(slice, isParameter), step};
}

} // namespace

std::vector<TiledSize> findRaggedSizes(const GridFit& fit) {
  const KernelFacts& facts = fit.kernel.facts;
  TermEvaluator evaluate(fit.trial.scenario.values);
  std::set<TiledSize> sizes;
  const auto add = [&](size_t slot, uint64_t divisor) {
    const Term& term = fit.launch.slotTerms[slot];
    const Slot& described = facts.lowered.slots[slot];
    if (term && !described.source && divisor > 1 && evaluate(term) % divisor != 0)
      sizes.insert({described.name, divisor});
  };
  for (const auto [cover, terms] : llvm::zip(fit.trial.run.covers, fit.launch.covers)) {
    const auto slot = llvm::find_if(fit.launch.slotTerms, [&](const Term& term) {
      return terms && term && term.core().sameAs(terms->items.core());
    });
    if (slot != fit.launch.slotTerms.end()) add(slot - fit.launch.slotTerms.begin(), cover->divisor);
  }
  for (const llvm::Loop* loop : llvm::make_first_range(facts.loops))
    if (const auto tiling = tilingOf(*loop, facts)) add(selectorOf(*tiling->first), tiling->second);
  return {sizes.begin(), sizes.end()};
}

} // namespace cudalint
