#include "solver/IntegerTheory.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StableHashing.h>
#include <llvm/Support/MathExtras.h>

#include <bit>

namespace cudalint {
namespace {

/// A larger polynomial is kept whole, as one factor.
constexpr size_t kMostTerms = 48;
constexpr size_t kMostFactors = 5;
/// Up to here doubles are exact.
constexpr double kLargestExact = 0x1p52;

Bounds outwards(double lowest, double highest) {
  return {lowest < -kLargestExact ? -INFINITY : std::min(lowest, kLargestExact),
          highest > kLargestExact ? INFINITY : std::max(highest, -kLargestExact)};
}

bool isLarge(const Number& number, int64_t largestCoefficient) {
  return number.terms.size() > kMostTerms || llvm::any_of(number.terms, [&](const auto& term) {
           return term.first.size() > kMostFactors || term.second > largestCoefficient ||
                  term.second < -largestCoefficient;
         });
}

} // namespace

Number settled(Number number) {
  std::erase_if(number.terms, [](const auto& term) { return term.second == 0; });
  if (const std::optional<int64_t> value = number.constant()) return Integers::constant(*value);
  return number;
}

Bounds operator+(Bounds left, Bounds right) {
  return outwards(left.lowest + right.lowest, left.highest + right.highest);
}

Bounds operator*(Bounds left, Bounds right) {
  const auto times = [](double a, double b) { return a == 0 || b == 0 ? 0 : a * b; };
  const auto [lowest, highest] =
      std::minmax({times(left.lowest, right.lowest), times(left.lowest, right.highest),
                   times(left.highest, right.lowest), times(left.highest, right.highest)});
  return outwards(lowest, highest);
}

Bounds operator&(Bounds left, Bounds right) {
  return {std::max(left.lowest, right.lowest), std::min(left.highest, right.highest)};
}

Bounds operator|(Bounds left, Bounds right) {
  return {std::min(left.lowest, right.lowest), std::max(left.highest, right.highest)};
}

std::optional<int64_t> Number::constant() const {
  if (terms.empty()) return 0;
  return terms.size() == 1 && terms.begin()->first.empty() ? std::optional(terms.begin()->second)
                                                           : std::nullopt;
}

Integers::Integers() : theory_(std::make_unique<Theory>()) {}
Integers::~Integers() = default;

Number Integers::constant(int64_t value) {
  Number number{.span = outwards(static_cast<double>(value), static_cast<double>(value))};
  if (value != 0) number.terms[{}] = value;
  return number;
}

Number Integers::unknown(uint64_t function, llvm::ArrayRef<Number> arguments, Bounds span, bool isSize) {
  if (span.lowest == span.highest) return constant(static_cast<int64_t>(span.lowest));
  z3::context& context = theory_->context();
  z3::sort_vector sorts(context);
  z3::expr_vector values(context);
  for (const Number& argument : arguments) {
    sorts.push_back(context.int_sort());
    values.push_back(theory_->expressionOf(argument));
  }
  const uint64_t name = llvm::stable_hash_combine(function, std::bit_cast<uint64_t>(span.lowest),
                                                  std::bit_cast<uint64_t>(span.highest));
  const z3::expr value =
      context.function(("f" + std::to_string(name)).c_str(), sorts, context.int_sort())(values);
  span = outwards(span.lowest, span.highest);
  z3::expr isWithin = context.bool_val(true);
  if (std::isfinite(span.lowest)) isWithin = value >= context.int_val(static_cast<int64_t>(span.lowest));
  if (std::isfinite(span.highest))
    isWithin = isWithin && value <= context.int_val(static_cast<int64_t>(span.highest));
  theory_->define(value, isWithin);
  return theory_->numberOf({value, span, isSize});
}

Number Integers::add(const Number& left, const Number& right) {
  const auto tamed = [&](const Number& number) {
    return isLarge(number, INT64_MAX / 2) ? theory_->numberOf({theory_->expressionOf(number), number.span})
                                          : number;
  };
  Number sum = tamed(left);
  for (const auto& [factors, coefficient] : tamed(right).terms)
    sum.terms[factors] += coefficient;
  sum.span = left.span + right.span;
  return settled(std::move(sum));
}

Number Integers::multiply(const Number& left, const Number& right) {
  const Bounds span = left.span * right.span;
  Number product{.span = span};
  bool fits = left.terms.size() * right.terms.size() <= kMostTerms || left.constant() || right.constant();
  for (const auto& [ofLeft, a] : fits ? left.terms : Number().terms) {
    for (const auto& [ofRight, b] : right.terms) {
      llvm::SmallVector<unsigned, 3> factors;
      std::ranges::merge(ofLeft, ofRight, std::back_inserter(factors));
      int64_t coefficient = 0;
      int64_t& total = product.terms[factors];
      fits &= llvm::MulOverflow(a, b, coefficient) == 0 && llvm::AddOverflow(total, coefficient, total) == 0;
    }
  }
  if (fits) return settled(std::move(product));
  return theory_->numberOf({theory_->expressionOf(left) * theory_->expressionOf(right), span});
}

Number Integers::asAtom(const Number& number) {
  if (number.terms.size() < 2) return number;
  Number atom =
      theory_->numberOf({theory_->expressionOf(number), number.span, theory_->isOfSizes(number), {}, number});
  atom.span = number.span;
  return atom;
}

Number Integers::asFactor(const Number& number) {
  return theory_->isOfSizes(number) && valuesOf(number).empty() ? asAtom(number) : number;
}

Number Integers::choose(Claim condition, const Number& ifTrue, const Number& ifFalse) {
  if (condition.isTrue() || condition.isFalse()) return condition.isTrue() ? ifTrue : ifFalse;
  const Bounds span = ifTrue.span | ifFalse.span;
  if (ifTrue.terms == ifFalse.terms) return {ifTrue.terms, span};
  const z3::expr& holds = theory_->conditionOf(condition);
  Theory::Atom atom{z3::ite(holds, theory_->expressionOf(ifTrue), theory_->expressionOf(ifFalse)), span,
                    theory_->isOfSizes(ifTrue) && theory_->isOfSizes(ifFalse)};
  if (ifTrue.constant() && ifFalse.constant())
    atom.cases = {{holds, *ifTrue.constant()}, {!holds, *ifFalse.constant()}};
  return theory_->numberOf(std::move(atom));
}

Number Integers::lookUp(const Number& index, llvm::ArrayRef<int64_t> values) {
  const auto last = static_cast<int64_t>(values.size()) - 1;
  if (const std::optional<int64_t> at = index.constant())
    return constant(values[*at >= 0 && *at < last ? *at : last]);
  z3::context& context = theory_->context();
  const z3::expr position = theory_->expressionOf(index);
  const auto mayBe = [&](int64_t at) {
    return constant(at).span.isWithin(index.span.lowest, index.span.highest);
  };
  // An index that cannot pass the table's end has the last entry that it gets to for its default.
  const bool staysInside = index.span.isWithin(0, static_cast<double>(last));
  const int64_t otherwise = staysInside ? values[static_cast<size_t>(index.span.highest)] : values.back();
  Theory::Atom atom{context.int_val(otherwise), constant(otherwise).span};
  for (int64_t at = 0; at < last; ++at) {
    if (values[at] == otherwise || !mayBe(at)) continue;
    atom.cases.emplace_back(position == context.int_val(at), values[at]);
    atom.value = z3::ite(atom.cases.back().first, context.int_val(values[at]), atom.value);
    atom.span = atom.span | constant(values[at]).span;
  }
  if (atom.cases.empty()) return constant(otherwise);
  atom.cases.emplace_back(context.bool_val(true), otherwise);
  return theory_->numberOf(std::move(atom));
}

llvm::SmallVector<int64_t> Integers::valuesOf(const Number& number) const {
  const auto shift = number.terms.find({});
  if (number.terms.size() != (shift == number.terms.end() ? 1 : 2) || isLarge(number, INT32_MAX)) return {};
  const auto& [factors, scale] = *number.terms.rbegin();
  if (factors.size() != 1 || !number.span.isWithin(-kLargestExact, kLargestExact)) return {};
  llvm::SmallVector<int64_t> values;
  for (const int64_t value : llvm::make_second_range(theory_->atom(factors[0]).cases))
    values.push_back(value * scale + (shift == number.terms.end() ? 0 : shift->second));
  return values;
}

Number Integers::mapped(const Number& entry, llvm::function_ref<int64_t(int64_t)> map) {
  auto cases = theory_->atom(entry.terms.rbegin()->first[0]).cases;
  for (const auto [value, own] : llvm::zip(valuesOf(entry), llvm::make_second_range(cases)))
    own = map(value);
  Theory::Atom atom{theory_->context().int_val(cases.back().second), constant(cases.back().second).span,
                    false, cases};
  for (const auto& [condition, value] : llvm::drop_begin(llvm::reverse(cases))) {
    atom.value = z3::ite(condition, theory_->context().int_val(value), atom.value);
    atom.span = atom.span | constant(value).span;
  }
  return atom.span.lowest == atom.span.highest ? constant(cases.back().second)
                                               : theory_->numberOf(std::move(atom));
}

Number Integers::noLessThan(const Number& value, const Number& least) {
  Number result = choose(less(value, least), least, value);
  result.span.lowest = std::max(value.span.lowest, least.span.lowest);
  return result;
}

Number Integers::noMoreThan(const Number& value, const Number& most) {
  Number result = choose(less(most, value), most, value);
  result.span.highest = std::min(value.span.highest, most.span.highest);
  return result;
}

Number Integers::clamped(const Number& value, Bounds bounds) {
  const Number raised =
      std::isfinite(bounds.lowest) ? noLessThan(value, constant(static_cast<int64_t>(bounds.lowest))) : value;
  return std::isfinite(bounds.highest) ? noMoreThan(raised, constant(static_cast<int64_t>(bounds.highest)))
                                       : raised;
}

void Integers::require(const Number& unknown, Claim fact, Need need) {
  if (!unknown.constant() && !fact.isTrue())
    theory_->define(theory_->expressionOf(unknown), theory_->conditionOf(fact), need);
}

Claim Integers::less(const Number& left, const Number& right) {
  const Number gap = subtract(right, left);
  if (gap.span.lowest > 0 || gap.span.highest <= 0)
    return {gap.span.lowest > 0 ? Claim::kTrue : Claim::kFalse};
  return theory_->comparisonOf(theory_->expressionOf(left) < theory_->expressionOf(right), left, right, gap);
}

Claim Integers::equal(const Number& left, const Number& right) {
  const Number gap = subtract(right, left);
  if (gap.span.isWithin(0, 0) || gap.span.lowest > 0 || gap.span.highest < 0)
    return {gap.span.isWithin(0, 0) ? Claim::kTrue : Claim::kFalse};
  return theory_->comparisonOf(theory_->expressionOf(left) == theory_->expressionOf(right), left, right, gap);
}

Claim Integers::negation(Claim claim) {
  if (claim.isTrue() || claim.isFalse()) return {claim.isTrue() ? Claim::kFalse : Claim::kTrue};
  const z3::expr condition = theory_->conditionOf(claim);
  return theory_->claimOf(condition.is_not() ? condition.arg(0) : !condition);
}

Claim Integers::both(Claim first, Claim second) {
  if (first.isTrue() || second.isFalse() || first.id == second.id) return second;
  if (second.isTrue() || first.isFalse()) return first;
  return theory_->claimOf(theory_->conditionOf(first) && theory_->conditionOf(second));
}

bool Integers::isImpossible(Claim claim, bool isThorough) { return theory_->isImpossible(claim, isThorough); }
uint64_t Integers::work() const { return theory_->work(); }

} // namespace cudalint
