#include "solver/IntegerTheory.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace cudalint {
namespace {

constexpr unsigned kUnitsForLinearQuestion = 400'000;
constexpr unsigned kUnitsForExactQuestion = 60'000;
/// What it takes to set a question up, in Z3's units.
constexpr unsigned kUnitsPerQuestion = 1000;
/// The laws grow with the square of this.
constexpr size_t kMostProducts = 48;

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

void Integers::Theory::define(const z3::expr& value, const z3::expr& fact) {
  const auto [known, isNew] = definitions_.try_emplace(value.id(), value, fact);
  if (!isNew && !z3::eq(known->second.second, fact)) known->second.second = known->second.second && fact;
}

Claim Integers::Theory::claimOf(const z3::expr& condition) {
  const auto [known, isNew] = claimIds_.try_emplace(condition.id(), claims_.size());
  if (isNew) claims_.push_back(condition);
  return {known->second};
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
  const z3::func_decl times =
      context_.function("times", context_.int_sort(), context_.int_sort(), context_.int_sort());
  const z3::expr product = left.id() < right.value.id() ? times(left, right.value) : times(right.value, left);
  products_.try_emplace(product.id(), Product{product, left, right.value});
  return product;
}

z3::expr Integers::Theory::expressionOf(const Number& number) {
  z3::expr_vector summands(context_);
  const auto add = [&](const z3::expr& value, int64_t coefficient) {
    summands.push_back(coefficient == 1 ? value : context_.int_val(coefficient) * value);
  };
  Number rest = number;
  const auto isProduct = [](const auto& term) { return term.first.size() > 1; };
  while (llvm::any_of(rest.terms, isProduct)) {
    const unsigned factor = commonestFactorOf(rest);
    Number cofactor;
    int64_t common = 0;
    std::erase_if(rest.terms, [&](const auto& term) {
      auto factors = term.first;
      const auto* found = llvm::find(factors, factor);
      if (found == factors.end() || factors.size() == 1) return false;
      factors.erase(found);
      cofactor.terms[factors] = term.second;
      common = std::gcd(common, term.second);
      return true;
    });
    // `a * n` is the same product, whatever it is multiplied with.
    if (cofactor.terms.begin()->second < 0) common = -common;
    for (int64_t& coefficient : llvm::make_second_range(cofactor.terms))
      coefficient /= common;
    add(productOf(expressionOf(cofactor), factor), common);
  }
  for (const auto& [factors, coefficient] : rest.terms)
    factors.empty() ? summands.push_back(context_.int_val(coefficient))
                    : add(atoms_[factors[0]].value, coefficient);
  return summands.empty() ? context_.int_val(0) : summands.size() == 1 ? summands[0] : z3::sum(summands);
}

std::vector<const Integers::Theory::Product*> Integers::Theory::addDefinitions(const z3::expr& condition,
                                                                               z3::expr_vector& facts) const {
  std::vector<const Product*> products;
  llvm::DenseSet<unsigned> seen;
  for (std::vector<z3::expr> pending{condition}; !pending.empty();) {
    const z3::expr part = pending.back();
    pending.pop_back();
    if (!seen.insert(part.id()).second) continue;
    if (const auto found = definitions_.find(part.id()); found != definitions_.end()) {
      facts.push_back(found->second.second);
      pending.push_back(found->second.second);
    }
    if (const auto found = products_.find(part.id()); found != products_.end())
      products.push_back(&found->second);
    for (unsigned index = 0; index < part.num_args(); ++index)
      pending.push_back(part.arg(index));
  }
  return products;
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

z3::check_result Integers::Theory::ask(const z3::expr_vector& facts, unsigned limit) {
  z3::solver solver(context_, z3::solver::simple());
  solver.set("rlimit", limit);
  solver.add(facts);
  const z3::check_result result = solver.check();
  const z3::stats statistics = solver.statistics();
  work_ += kUnitsPerQuestion;
  // Z3 counts for the whole context.
  for (unsigned index = 0; index < statistics.size(); ++index)
    if (statistics.key(index) == "rlimit count" && statistics.is_uint(index))
      work_ += statistics.uint_value(index) - std::exchange(counted_, statistics.uint_value(index));
  return result;
}

bool Integers::Theory::isImpossible(Claim claim) {
  if (claim.isFalse() || claim.isTrue()) return claim.isFalse();
  if (const auto known = answers_.find(claim.id); known != answers_.end()) return known->second;
  z3::expr_vector facts(context_);
  facts.push_back(conditionOf(claim));
  const std::vector<const Product*> products = addDefinitions(conditionOf(claim), facts);
  addLaws(llvm::ArrayRef(products).take_front(kMostProducts), facts);
  z3::check_result result = ask(facts, kUnitsForLinearQuestion);
  if (result == z3::sat && !products.empty() && products.size() <= kMostProducts) {
    for (const Product* product : products)
      facts.push_back(product->value == product->left * product->right);
    result = ask(facts, kUnitsForExactQuestion);
  }
  return answers_[claim.id] = result == z3::unsat;
}

} // namespace cudalint
