#include "analysis/link/Covers.h"

namespace cudalint {
namespace {

bool isOp(const Term& term, std::initializer_list<TermOp> ops) { return llvm::is_contained(ops, term.op()); }

/// Also looks through conversions to and from reals.
Term coreOf(const Term& term) {
  const Term core = term.core();
  return isOp(core, {TermOp::IntToReal, TermOp::RealToInt}) ? coreOf(core.operands()[0]) : core;
}

struct Summands {
  llvm::SmallVector<Term> added;
  /// The sum of the constants that are subtracted.
  int64_t literals = 0;
};

/// Stops at names, so that `n` stays one summand whatever it was computed from.
void collectSummands(const Term& term, Summands& summands) {
  if (isOp(term, {TermOp::ZExt, TermOp::SExt, TermOp::Trunc}) &&
      isOp(term.operands()[0], {TermOp::Add, TermOp::Sub})) {
    collectSummands(term.operands()[0], summands);
  } else if (term.op() == TermOp::Add) {
    for (const Term& operand : term.operands())
      collectSummands(operand, summands);
  } else if (term.op() == TermOp::Sub && term.operands()[1].value()) {
    collectSummands(term.operands()[0], summands);
    summands.literals -= *term.operands()[1].signedValue();
  } else {
    summands.added.push_back(term);
  }
}

/// Whatever is added to a numerator is taken to round it up, so that `(n + 62) / 64` covers n - 1 items.
Term itemsIn(const Term& numerator, const Term& divisor) {
  Summands summands;
  collectSummands(numerator.op() == TermOp::Named ? numerator.core() : numerator, summands);
  const std::optional<int64_t> step = divisor.signedValue();
  // Among nothing but literals, the first is the number of items.
  const auto isLiteral = [](const Term& each) { return each.op() == TermOp::Constant; };
  const Term* literalItems = llvm::all_of(summands.added, isLiteral) ? summands.added.begin() : nullptr;
  // In `(n + 63) / 64` the count is no divisor, though it be 64.
  const bool roundsByLiteral =
      step && summands.literals == 0 && llvm::any_of(summands.added, [&](const Term& each) {
        return isLiteral(each) && &each != literalItems && each.signedValue() == *step - 1;
      });
  bool hasDivisor = false;
  Term items = Term::constant(0, 64);
  for (const Term& each : llvm::reverse(summands.added)) {
    const bool isDivisor = each.core().sameAs(divisor.core()) || (step && each.signedValue() == step);
    if (isDivisor && !roundsByLiteral && summands.added.size() > 1 && !hasDivisor && &each != literalItems)
      hasDivisor = true;
    else if (isLiteral(each) && &each != literalItems)
      summands.literals += *each.signedValue();
    else
      items = items + each.resized(64, true);
  }
  if (hasDivisor)
    return items + Term::constant(summands.literals < 0 ? summands.literals + 1 : summands.literals, 64);
  if (step && summands.literals > 0 && numerator.op() != TermOp::Named)
    return items + Term::constant(summands.literals - (*step - 1), 64);
  if (step && summands.literals == *step - 1) return items;
  return summands.literals == -1 && numerator.op() != TermOp::Named ? items : numerator;
}

Term asInteger(const Term& real) {
  return real.core().op() == TermOp::IntToReal ? real.core().operands()[0]
                                               : Term::unary(TermOp::RealToInt, real, 64);
}

} // namespace

Cover CoverTerms::evaluate(TermEvaluator& evaluator) const {
  return {itemsName, static_cast<uint64_t>(std::max<int64_t>(0, evaluator.signedValue(items))),
          evaluator(divisor)};
}

std::optional<CoverTerms> coverOf(const Term& gridSize, llvm::ArrayRef<Symbol> symbols) {
  const Term core = coreOf(gridSize);
  const llvm::ArrayRef<Term> operands = core.operands();
  CoverTerms cover;
  if (isOp(core, {TermOp::SDiv, TermOp::UDiv})) {
    cover = {operands[0], {}, operands[1]};
  } else if (isOp(core, {TermOp::LShr, TermOp::AShr}) && operands[1].value() && operands[1].value() < 32U) {
    cover = {operands[0], {}, Term::constant(uint64_t{1} << *operands[1].value(), operands[0].bits())};
  } else if (core.op() == TermOp::RealDiv) {
    // A sum of reals may round up in a way that its integer no longer shows.
    if (isOp(operands[0].core(), {TermOp::RealAdd, TermOp::RealSub})) return std::nullopt;
    cover = {asInteger(operands[0]), {}, asInteger(operands[1])};
  } else if (isOp(core,
                  {TermOp::RealCeil, TermOp::RealFloor, TermOp::Add, TermOp::RealAdd, TermOp::Select})) {
    // `n / d + 1`, `n / d + (n % d != 0)`, `max(1, n / d)`: the evaluated grid says which way it went.
    for (const Term& operand : core.op() == TermOp::Select ? operands.drop_front() : operands)
      if (std::optional<CoverTerms> inner = coverOf(operand, symbols)) return inner;
    return std::nullopt;
  } else {
    return std::nullopt;
  }
  cover.items = itemsIn(cover.numerator, cover.divisor);
  cover.itemsName = variableNameOf(cover.items, symbols);
  return cover;
}

} // namespace cudalint
