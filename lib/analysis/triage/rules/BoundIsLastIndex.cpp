#include "analysis/scenarios/Questions.h"
#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

bool hasRoom(const Overrun& overrun, const Case& atHand) {
  return atHand.array(overrun.array).bytes &&
         llvm::none_of(atHand.trial.seen->sightings, [&](const AnyFault& other) {
           const auto* real = std::get_if<Overrun>(&other);
           return real && !real->hasInferredLength() && real->event.access == overrun.event.access;
         });
}

/// How many items the grid is sized for, if it is sized by the bound.
std::optional<uint64_t> itemsCovered(const IndexBound& stated, const Term& bound, const Case& atHand) {
  const unsigned axes = atHand.facts().dependences.of(stated.index).growth.blockAxes();
  if (!std::has_single_bit(axes)) return std::nullopt;
  const unsigned axis = std::countr_zero(axes);
  const std::optional<CoverTerms>& cover = atHand.launch.covers[axis];
  if (!cover || !std::ranges::includes(cover->items.symbols(), bound.symbols())) return std::nullopt;
  SymbolSet tested = atHand.launch.symbolsOf(atHand.facts().dependences.of(stated.index).all.slots());
  bound.collectSymbols(tested);
  if (!std::ranges::includes(tested, cover->items.symbols())) return std::nullopt;
  // `n / 256 + 1` blocks serve n + 1 items as well as n.
  if (cover->items.core().sameAs(cover->numerator.core())) return std::nullopt;
  // And so do `(n + 256) / 256`.
  const Cover& evaluated = *atHand.trial.run.covers[axis];
  const TermOp rounding = atHand.launch.launch.grid[axis].core().op();
  if (rounding != TermOp::SDiv && rounding != TermOp::UDiv) return evaluated.items;
  return TermEvaluator(atHand.trial.scenario.values)(cover->numerator) - (evaluated.divisor - 1);
}

bool anyUser(const llvm::Value& value, llvm::function_ref<bool(const llvm::Instruction&)> isSuch) {
  return llvm::any_of(value.users(), [&](const llvm::User* user) {
    return llvm::isa<llvm::CastInst>(user) ? anyUser(*user, isSuch)
                                           : isSuch(llvm::cast<llvm::Instruction>(*user));
  });
}

bool looksLikeCount(const IndexBound& stated, const Term& bound, const Case& atHand) {
  const auto meetsConstant = [](unsigned opcode) {
    return [opcode](const llvm::Instruction& user) {
      return user.getOpcode() == opcode &&
             llvm::any_of(user.operand_values(), llvm::IsaPred<llvm::ConstantInt>);
    };
  };
  return primitiveOf(*stated.bound) == Primitive::Parameter && bound.core().op() != TermOp::Sub &&
         atHand.facts().dependences.of(stated.index).growth.blockAxes() != 0 &&
         !anyUser(*stated.bound, meetsConstant(llvm::Instruction::Add)) &&
         !anyUser(*stated.index, meetsConstant(llvm::Instruction::ICmp));
}

/// The length was taken from the grid, which has a thread for the bound itself all the same.
bool coversInclusiveBound(const Overrun& overrun, const Case& atHand) {
  Summaries summaries = summariesOf(atHand.facts(), atHand.launch);
  return llvm::any_of(atHand.facts().indexBounds, [&](const IndexBound& stated) {
    if (!stated.isInclusive || stated.access != overrun.event.access) return false;
    const Term bound = summaries.of(stated.bound);
    return bound && itemsCovered(stated, bound, atHand) == atHand.trial.run.covers[0]->items + 1;
  });
}

Verdict judge(const Case& atHand) {
  const Overrun* overrun = atHand.as<Overrun>();
  if (overrun && overrun->impliedBytes && !overrun->bound)
    return Verdict::dropIf(coversInclusiveBound(*overrun, atHand));
  if (!overrun || !overrun->bound || !overrun->bound->isInclusive) return Verdict::keep();
  const IndexBound& stated = atHand.facts().indexBounds[overrun->bound->id];
  Summaries summaries = summariesOf(atHand.facts(), atHand.launch);
  const Term index = summaries.of(stated.index);
  const Term bound = summaries.of(stated.bound);
  if (!index || !bound || hasRoom(*overrun, atHand)) return Verdict::dropIf(true);
  const int64_t first =
      TermEvaluator(summaries.valuesIn({{0, 0, 0}, {0, 0, 0}}, atHand.trial.scenario.values))
          .signedValue(index);
  const std::optional<uint64_t> items = itemsCovered(stated, bound, atHand);
  const bool isCount = items ? static_cast<int64_t>(*items) == overrun->bound->bound - first
                             : first == 0 && looksLikeCount(stated, bound, atHand);
  if (!isCount) return Verdict::dropIf(true);
  const std::string& name = overrun->bound->boundName;
  return Verdict::demote(Premise::Kind::InferredLength,
                         "it takes " + (name.empty() ? "the bound" : "'" + name + "'") +
                             " to be the number of items" + (items ? ", as the grid does" : ""));
}

const RegisteredRule kRule({
    .name = "bound-is-last-index",
    .reason = "`i <= n` is right where n is the last index and not the count: the grid covers one item more, "
              "the index starts at 1, the kernel uses n + 1, or the buffer is seen to have room.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
