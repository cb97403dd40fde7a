// An index is split into digits in many ways: `i / (w * h)`, `i / h / w`, `i % (w * h) / w`. All are brought
// to quotients of `i` itself, so that each digit has one form, with the size of its own axis as its bound.
#include "solver/IntegerTheory.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace cudalint {
namespace {

using Monomial = decltype(Number::terms)::value_type;

/// Nothing if it leaves a rest.
std::optional<Monomial> exactQuotientOf(const Monomial& dividend, const Monomial& divisor) {
  if (dividend.second % divisor.second != 0 || !std::ranges::includes(dividend.first, divisor.first))
    return std::nullopt;
  llvm::SmallVector<unsigned, 3> factors;
  std::ranges::set_difference(dividend.first, divisor.first, std::back_inserter(factors));
  return Monomial{factors, dividend.second / divisor.second};
}

/// The quotient of the terms that it divides, and the other terms.
std::pair<Number, Number> splitBy(const Monomial& divisor, const Number& dividend) {
  Number exact{.span = {}};
  Number rest{.span = {}};
  for (const Monomial& term : dividend.terms)
    if (const std::optional<Monomial> quotient = exactQuotientOf(term, divisor))
      exact.terms.insert(*quotient);
    else
      rest.terms.insert(term);
  return {std::move(exact), std::move(rest)};
}

Monomial timesOf(const Monomial& left, const Monomial& right) {
  llvm::SmallVector<unsigned, 3> factors;
  std::ranges::merge(left.first, right.first, std::back_inserter(factors));
  return {factors, left.second * right.second};
}

const Monomial& onlyTermOf(const Number& number) { return *number.terms.begin(); }

bool isOneAtom(const Number& number) {
  return number.terms.size() == 1 && onlyTermOf(number).first.size() == 1 && onlyTermOf(number).second == 1;
}

} // namespace

bool Integers::Theory::isVolume(const Number& number) const {
  return number.terms.size() == 1 && !number.constant() && onlyTermOf(number).second > 0 &&
         onlyTermOf(number).second <= INT16_MAX &&
         llvm::all_of(onlyTermOf(number).first, [&](unsigned factor) {
           return atoms_[factor].isSize && atoms_[factor].span.lowest >= 0 && atoms_[factor].cases.empty();
         });
}

Number Integers::Theory::partsOf(const Number& number) const {
  if (!isOneAtom(number)) return number;
  return atoms_[onlyTermOf(number).first[0]].parts.value_or(number);
}

z3::expr Integers::Theory::quotientOf(const Number& dividend, const Number& divisor) {
  return context_.function("over", context_.int_sort(), context_.int_sort(),
                           context_.int_sort())(expressionOf(dividend), expressionOf(divisor));
}

Number Integers::Theory::shareOf(const Number& whole, const Number& volume) {
  if (const auto inner = shares_.find(expressionOf(whole).id()); inner != shares_.end())
    if (const Number both{{timesOf(onlyTermOf(inner->second.volume), onlyTermOf(volume))}}; isVolume(both))
      return shareOf(inner->second.whole, both);
  const z3::expr value = quotientOf(whole, volume);
  // The span is the same for all who ask only if it is left out of the atom.
  const Share share{numberOf({value, Bounds(), isOfSizes(whole)}), whole, volume};
  return shares_.try_emplace(value.id(), share).first->second.value;
}

/// It is the next finer share that the question has, or else the whole, without its last digit.
z3::expr Integers::Theory::lawOf(const Share& share, llvm::ArrayRef<const Share*> others,
                                 llvm::ArrayRef<const Number*> volumes) {
  const Monomial& volume = onlyTermOf(share.volume);
  Number finer = share.whole;
  Number base = share.volume;
  for (const Share* other : others) {
    if (other == &share || other->whole.terms != share.whole.terms) continue;
    if (const std::optional<Monomial> step = exactQuotientOf(volume, onlyTermOf(other->volume));
        step && exactQuotientOf(onlyTermOf(base), *step))
      std::tie(finer, base) = std::pair{other->value, Number{{*step}}};
  }
  Number digit = finer;
  const auto [factors, coefficient] = timesOf(onlyTermOf(share.value), onlyTermOf(base));
  digit.terms[factors] = -coefficient;
  z3::expr_vector arePositive(context_);
  for (const unsigned factor : volume.first)
    arePositive.push_back(atoms_[factor].value > 0);
  const z3::expr value = expressionOf(share.value);
  z3::expr law = expressionOf(digit) >= 0 && expressionOf(digit) < expressionOf(base) &&
                 (expressionOf(finer) >= 0) == (value >= 0);
  // The first digit gets its bound from the guard on the whole.
  for (const Number* all : volumes)
    if (const std::optional<Monomial> count = exactQuotientOf(onlyTermOf(*all), volume))
      law = law && (expressionOf(share.whole) < expressionOf(*all)) == (value < expressionOf({{*count}}));
  return z3::implies(z3::mk_and(arePositive), law);
}

Number Integers::quotientByConstant(const Number& dividend, int64_t divisor) {
  const auto down = [&](double end) {
    return std::isfinite(end)
               ? static_cast<double>(llvm::divideFloorSigned(static_cast<int64_t>(end), divisor))
               : end;
  };
  // An end that was cut to what doubles hold is still a bound.
  const Bounds span{down(dividend.span.lowest), down(dividend.span.highest)};
  if (span.lowest == span.highest) return constant(static_cast<int64_t>(span.lowest));
  auto [exact, rest] = splitBy({{}, divisor}, dividend);
  rest.span = theory_->spanOfTerms(rest);
  if (!rest.span.isWithin(0, static_cast<double>(divisor) - 1)) {
    if (!valuesOf(dividend).empty())
      return mapped(dividend, [&](int64_t value) { return llvm::divideFloorSigned(value, divisor); });
    const Number divided =
        theory_->numberOf({theory_->expressionOf(rest) / theory_->context().int_val(divisor),
                           {down(rest.span.lowest), down(rest.span.highest)},
                           theory_->isOfSizes(rest)});
    ++exact.terms[onlyTermOf(divided).first];
  }
  exact.span = span & theory_->spanOfTerms(exact);
  return settled(std::move(exact));
}

Number Integers::quotientByVolume(const Number& dividend, const Number& volume) {
  const auto [exact, rest] = splitBy(onlyTermOf(volume), theory_->partsOf(dividend));
  if (rest.terms.empty()) return exact;
  return add(exact, theory_->shareOf(exact.terms.empty() ? dividend : rest, volume));
}

Number Integers::quotient(const Number& dividend, const Number& divisor) {
  if (const std::optional<int64_t> step = divisor.constant(); step > 0)
    return quotientByConstant(dividend, *step);
  const bool isPlain = dividend.span.lowest >= 0 && divisor.span.lowest >= 0;
  const Bounds span = isPlain ? Bounds{0, dividend.span.highest} : Bounds();
  if (theory_->isVolume(divisor)) return asAtom(settled({quotientByVolume(dividend, divisor).terms, span}));
  const z3::expr by = theory_->expressionOf(divisor);
  const z3::expr value = theory_->quotientOf(dividend, divisor);
  const Number result =
      theory_->numberOf({value, Bounds(), theory_->isOfSizes(dividend) && theory_->isOfSizes(divisor)});
  const z3::expr rest = theory_->expressionOf(subtract(dividend, multiply(result, divisor)));
  theory_->define(value, z3::implies(by > 0, rest >= 0 && rest < by &&
                                                 (theory_->expressionOf(dividend) >= 0) == (value >= 0)));
  return {result.terms, span};
}

Number Integers::remainder(const Number& dividend, const Number& divisor) {
  const Number times = quotient(dividend, divisor);
  const bool isSplit = theory_->partsOf(times).terms != times.terms && theory_->isVolume(divisor);
  Number rest = isSplit ? subtract(theory_->partsOf(dividend), multiply(theory_->partsOf(times), divisor))
                        : subtract(dividend, multiply(times, divisor));
  if (divisor.span.lowest >= 0 && divisor.span.highest >= 1 && !rest.constant())
    rest.span = {
        0, std::min(divisor.span.highest - 1, dividend.span.lowest >= 0 ? dividend.span.highest : INFINITY)};
  rest.span = rest.span & theory_->spanOfTerms(rest);
  return rest;
}

} // namespace cudalint
