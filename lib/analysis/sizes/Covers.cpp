#include "analysis/sizes/Covers.h"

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
  /// The sum of the literals, and of the constants that are subtracted.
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
  } else if (term.op() == TermOp::Constant && !summands.added.empty()) {
    summands.literals += *term.signedValue();
  } else {
    summands.added.push_back(term);
  }
}

/// Takes `+ divisor - 1`, `+ divisor` or `- 1` off a numerator.
Term itemsIn(const Term& numerator, const Term& divisor) {
  Summands summands;
  collectSummands(isOp(numerator, {TermOp::Named}) ? numerator.core() : numerator, summands);
  const std::optional<int64_t> step = divisor.signedValue();
  if (summands.added.size() > 1) {
    const auto isDivisor = [&](const Term& each) {
      return each.core().sameAs(divisor.core()) || (step && each.signedValue() == step);
    };
    const auto found = llvm::find_if(llvm::reverse(summands.added), isDivisor);
    if (found != summands.added.rend()) {
      summands.added.erase(std::prev(found.base()));
      if (step) summands.literals += *step;
      if (!step && summands.literals == -1) summands.literals = 0;
    }
  }
  if (step && summands.literals >= *step - 1)
    summands.literals -= *step - 1;
  else if (summands.literals == -1)
    summands.literals = 0;
  else if (summands.added.size() == 1 && isOp(numerator, {TermOp::Named}))
    return numerator;

  Term items = Term::constant(0, 64);
  for (const Term& each : summands.added)
    items = items + each.resized(64, true);
  return items + Term::constant(summands.literals, 64);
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
