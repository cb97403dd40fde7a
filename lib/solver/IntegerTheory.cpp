#include "solver/IntegerTheory.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace cudalint {
namespace {

constexpr unsigned kUnitsForQuickTry = 200'000;
constexpr unsigned kUnitsForThoroughTry = 150'000;
constexpr unsigned kUnitsForExactProducts = 40'000;
/// Work is counted in the quick engine's units. This is what it takes to set up a question and each part of
/// it, and what a unit of the thorough engine takes.
constexpr unsigned kUnitsPerQuestion = 1000;
constexpr unsigned kUnitsPerPart = 30;
constexpr unsigned kWeightOfThoroughUnit = 15;
/// The laws grow with the square of this.
constexpr size_t kMostProducts = 48;

bool hasProduct(const Number& number) {
  return llvm::any_of(number.terms, [](const auto& term) { return term.first.size() > 1; });
}

} // namespace

Integers::Theory::Theory() {
  claimOf(context_.bool_val(false));
  claimOf(context_.bool_val(true));
}

Number Integers::Theory::numberOf(Atom atom) {
  const auto [known, isNew] = atomIds_.try_emplace(atom.value.id(), atoms_.size());
  if (isNew) atoms_.push_back(std::move(atom));
  return {{{{known->second}, 1}}, atoms_[known->second].span};
}

void Integers::Theory::define(const z3::expr& value, const z3::expr& fact, Need need) {
  auto& facts = definitions_.try_emplace(value.id(), Definition{value}).first->second.facts;
  if (llvm::none_of(facts, [&](const auto& known) { return z3::eq(known.first, fact); }))
    facts.emplace_back(fact, need);
}

Claim Integers::Theory::claimOf(const z3::expr& condition) {
  const auto [known, isNew] = claimIds_.try_emplace(condition.id(), claims_.size());
  if (isNew) claims_.push_back(condition);
  return {known->second};
}

Claim Integers::Theory::comparisonOf(const z3::expr& condition, const Number& left, const Number& right,
                                     const Number& gap) {
  // `(row - other + 1) * n` says at once how many rows lie between two indices.
  if (hasProduct(left) && hasProduct(right))
    define(condition,
           expressionOf(right) - expressionOf(left) == expressionOf(gap, /*takesLoneFactors=*/true));
  return claimOf(condition);
}

/// A table goes first, since it takes the product apart; and a size before an index.
unsigned Integers::Theory::commonestFactorOf(const Number& number) const {
  std::map<unsigned, unsigned> counts;
  for (const auto& factors : llvm::make_first_range(number.terms))
    for (const unsigned factor : factors.size() > 1 ? llvm::ArrayRef(factors) : llvm::ArrayRef<unsigned>())
      ++counts[factor];
  const auto rankOf = [&](const auto& entry) {
    return std::tuple(!atoms_[entry.first].cases.empty(), atoms_[entry.first].isSize, entry.second);
  };
  return std::ranges::max_element(counts, {}, rankOf)->first;
}

z3::expr Integers::Theory::productOf(const z3::expr& left, unsigned factor) {
  const Atom& right = atoms_[factor];
  if (!right.cases.empty()) {
    z3::expr product = left * context_.int_val(right.cases.back().second);
    for (const auto& [condition, value] : llvm::drop_begin(llvm::reverse(right.cases)))
      product = z3::ite(condition, left * context_.int_val(value), product);
    return product;
  }
  return productOf(left, right.value);
}

z3::expr Integers::Theory::productOf(const z3::expr& left, const z3::expr& right) {
  const z3::func_decl times =
      context_.function("times", context_.int_sort(), context_.int_sort(), context_.int_sort());
  const z3::expr product = left.id() < right.id() ? times(left, right) : times(right, left);
  products_.try_emplace(product.id(), Product{product, left, right});
  return product;
}

Bounds Integers::Theory::spanOfTerms(const Number& number) const {
  Bounds sum{0, 0};
  for (const auto& [factors, coefficient] : number.terms) {
    Bounds part = constant(coefficient).span;
    for (const unsigned factor : factors)
      part = part * atoms_[factor].span;
    sum = sum + part;
  }
  return sum;
}

bool Integers::Theory::isOfSizes(const Number& number) const {
  return llvm::all_of(llvm::make_first_range(number.terms), [&](llvm::ArrayRef<unsigned> factors) {
    return llvm::all_of(factors, [&](unsigned factor) { return atoms_[factor].isSize; });
  });
}

/// `(a * h) * w` is also `a * (h * w)`, which is what bears on an index below `h * w`.
void Integers::Theory::regroup(const z3::expr& product, Number cofactor, unsigned factor,
                               bool takesLoneFactors) {
  if (!atoms_[factor].cases.empty()) return;
  if (isOfSizes(cofactor)) {
    // A volume is each of its sides times the face across it.
    llvm::SmallVector<unsigned, 3> sides = cofactor.terms.begin()->first;
    if (cofactor.terms.size() != 1 || sides.size() < 2 || !regrouped_.insert(product.id()).second) return;
    sides.insert(llvm::lower_bound(sides, factor), factor);
    for (const auto [index, side] : llvm::enumerate(sides)) {
      llvm::SmallVector<unsigned, 3> face = sides;
      face.erase(face.begin() + index);
      if (side != factor)
        define(product, product == productOf(expressionOf({{{face, 1}}}), side), Need::LastResort);
    }
    return;
  }
  llvm::SmallVector<unsigned, 3> common = cofactor.terms.begin()->first;
  llvm::erase_if(common, [&](unsigned each) { return !atoms_[each].isSize; });
  for (const auto& factors : llvm::make_first_range(cofactor.terms)) {
    llvm::SmallVector<unsigned, 3> shared;
    std::ranges::set_intersection(common, factors, std::back_inserter(shared));
    common = std::move(shared);
  }
  if (common.empty()) return;
  Number index;
  for (const auto& [factors, coefficient] : cofactor.terms) {
    llvm::SmallVector<unsigned, 3> own;
    std::ranges::set_difference(factors, common, std::back_inserter(own));
    index.terms[own] = coefficient;
  }
  common.insert(llvm::lower_bound(common, factor), factor);
  const z3::expr stride = expressionOf({{{common, 1}}});
  define(product, product == productOf(expressionOf(index, takesLoneFactors), stride));
}

z3::expr Integers::Theory::expressionOf(const Number& number, bool takesLoneFactors) {
  z3::expr_vector summands(context_);
  const auto add = [&](const z3::expr& value, int64_t coefficient) {
    summands.push_back(coefficient == 1 ? value : context_.int_val(coefficient) * value);
  };
  Number rest = number;
  while (hasProduct(rest)) {
    const unsigned factor = commonestFactorOf(rest);
    Number cofactor;
    int64_t common = 0;
    std::erase_if(rest.terms, [&](const auto& term) {
      auto factors = term.first;
      const auto* found = llvm::find(factors, factor);
      if (found == factors.end() || (factors.size() == 1 && !takesLoneFactors)) return false;
      factors.erase(found);
      cofactor.terms[factors] = term.second;
      common = std::gcd(common, term.second);
      return true;
    });
    // `a * n` is the same product, whatever it is multiplied with.
    if (cofactor.terms.begin()->second < 0) common = -common;
    for (int64_t& coefficient : llvm::make_second_range(cofactor.terms))
      coefficient /= common;
    const z3::expr product = productOf(expressionOf(cofactor, takesLoneFactors), factor);
    regroup(product, std::move(cofactor), factor, takesLoneFactors);
    add(product, common);
  }
  for (const auto& [factors, coefficient] : rest.terms)
    factors.empty() ? summands.push_back(context_.int_val(coefficient))
                    : add(atoms_[factors[0]].value, coefficient);
  if (isVolume(number)) volumes_.try_emplace(summands[0].id(), number);
  return summands.empty() ? context_.int_val(0) : summands.size() == 1 ? summands[0] : z3::sum(summands);
}

Integers::Theory::Question Integers::Theory::questionOf(const z3::expr& condition, Need need) {
  Question question{z3::expr_vector(context_)};
  question.facts.push_back(condition);
  llvm::DenseSet<unsigned> seen;
  std::vector<const Share*> shares;
  std::vector<const Number*> volumes;
  size_t explained = 0;
  for (std::vector<z3::expr> pending{condition}; !pending.empty() || explained < shares.size();) {
    if (pending.empty())
      question.facts.push_back(pending.emplace_back(lawOf(*shares[explained++], shares, volumes)));
    const z3::expr part = pending.back();
    pending.pop_back();
    if (!seen.insert(part.id()).second) continue;
    if (const auto found = definitions_.find(part.id()); found != definitions_.end()) {
      for (const auto& [fact, when] : found->second.facts) {
        question.hasLastResort |= when == Need::LastResort;
        if (when > need) continue;
        question.facts.push_back(fact);
        pending.push_back(fact);
      }
    }
    if (const auto found = products_.find(part.id()); found != products_.end())
      question.products.push_back(&found->second);
    if (const auto found = shares_.find(part.id()); found != shares_.end()) shares.push_back(&found->second);
    if (const auto found = volumes_.find(part.id()); found != volumes_.end())
      volumes.push_back(&found->second);
    for (unsigned index = 0; index < part.num_args(); ++index)
      pending.push_back(part.arg(index));
  }
  work_ += seen.size() * kUnitsPerPart;
  addLaws(llvm::ArrayRef(question.products).take_front(kMostProducts), question.facts);
  return question;
}

void Integers::Theory::addLaws(llvm::ArrayRef<const Product*> products, z3::expr_vector& facts) {
  // Of `a * common` and `b * common`.
  const auto order = [&](const z3::expr& a, const z3::expr& ofA, const z3::expr& b, const z3::expr& ofB,
                         const z3::expr& common) {
    facts.push_back(z3::implies(a == b, ofA == ofB));
    facts.push_back(z3::implies(common >= 0 && a > b, ofA >= ofB + common));
    facts.push_back(z3::implies(common >= 0 && b > a, ofB >= ofA + common));
  };
  const auto sidesOf = [](const Product& product) {
    return std::array{std::pair{product.left, product.right}, std::pair{product.right, product.left}};
  };
  const z3::expr zero = facts.ctx().int_val(0);
  for (const auto [index, first] : llvm::enumerate(products)) {
    for (const auto& [own, common] : sidesOf(*first)) {
      order(own, first->value, zero, zero, common);
      facts.push_back(z3::implies(own == 1, first->value == common));
      for (const Product* second : products.take_front(index))
        for (const auto& [other, otherCommon] : sidesOf(*second))
          if (z3::eq(common, otherCommon)) order(own, first->value, other, second->value, common);
    }
  }
}

z3::check_result Integers::Theory::ask(const z3::expr_vector& facts, Engine engine, unsigned limit) {
  z3::solver solver(context_, z3::solver::simple());
  solver.set("rlimit", limit);
  solver.set("arith.solver", static_cast<unsigned>(engine));
  solver.add(facts);
  const z3::check_result result = solver.check();
  const z3::stats statistics = solver.statistics();
  work_ += kUnitsPerQuestion;
  // Z3 counts for the whole context.
  for (unsigned index = 0; index < statistics.size(); ++index)
    if (statistics.key(index) == "rlimit count" && statistics.is_uint(index))
      work_ += (statistics.uint_value(index) - std::exchange(counted_, statistics.uint_value(index))) *
               (engine == Engine::Thorough ? kWeightOfThoroughUnit : 1);
  return result;
}

z3::check_result Integers::Theory::askLinear(const z3::expr_vector& facts) {
  const z3::check_result result = ask(facts, Engine::Quick, kUnitsForQuickTry);
  return result == z3::unknown ? ask(facts, Engine::Thorough, kUnitsForThoroughTry) : result;
}

bool Integers::Theory::isImpossible(Claim claim, bool isThorough) {
  if (claim.isFalse() || claim.isTrue()) return claim.isFalse();
  if (const auto known = answers_.find(claim.id); known != answers_.end()) return known->second;
  Question question = questionOf(conditionOf(claim), Need::Always);
  if (!isThorough) return ask(question.facts, Engine::Quick, kUnitsForQuickTry) == z3::unsat;
  z3::check_result result = askLinear(question.facts);
  if (result == z3::sat && question.hasLastResort) {
    question = questionOf(conditionOf(claim), Need::LastResort);
    result = askLinear(question.facts);
  }
  if (result == z3::sat && !question.products.empty() && question.products.size() <= kMostProducts) {
    for (const Product* product : question.products)
      question.facts.push_back(product->value == product->left * product->right);
    result = ask(question.facts, Engine::Thorough, kUnitsForExactProducts);
  }
  return answers_[claim.id] = result == z3::unsat;
}

} // namespace cudalint
