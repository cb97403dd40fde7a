// On random queries over few values, each way of deciding agrees with trying them all.
#include "Terms.h"
#include "solver/Intervals.h"
#include "solver/LocalSearch.h"

#include <gtest/gtest.h>
#include <llvm/ADT/STLExtras.h>

#include <array>
#include <random>

namespace cudalint {
namespace {

constexpr unsigned kSymbols = 2;

/// Uses the engine's own numbers, since those of the standard distributions differ between libraries.
class RandomQuery {
public:
  explicit RandomQuery(unsigned seed) : random_(seed), bits_(pick(std::array{8U, 32U, 64U})) {
    for (SymbolId symbol = 0; symbol < kSymbols; ++symbol) {
      // Some domains lie at the end of the type, where sums wrap.
      const int64_t lowest =
          below(4) == 0 ? static_cast<int64_t>(~uint64_t{0} >> (65 - bits_)) - 15 : below(40) - 20;
      query.domains[symbol] = {lowest, lowest + below(16)};
    }
    for (int64_t count = 1 + below(3); count > 0; --count)
      query.conditions.push_back(condition(2));
  }

  Query query;

private:
  int64_t below(unsigned limit) { return random_() % limit; }

  template <typename Item, size_t Count>
  Item pick(const std::array<Item, Count>& items) {
    return items[below(Count)];
  }

  Term integer(unsigned depth) {
    using enum TermOp;
    if (depth == 0 || below(5) == 0)
      return below(3) == 0 ? Term::constant(below(24) - 8, bits_) : Term::symbol(below(kSymbols), bits_);
    const Term left = integer(depth - 1);
    switch (below(6)) {
    case 0: return left.resized(4, false).resized(bits_, below(2) == 0);
    case 1: {
      const Term shift = Term::constant(below(8), bits_);
      return Term::binary(pick(std::array{Shl, LShr, AShr}), left, shift);
    }
    case 2: {
      const Term test = condition(depth - 1);
      return Term::select(test, left, integer(depth - 1));
    }
    default: {
      const Term right = integer(depth - 1);
      return Term::binary(pick(std::array{Add, Sub, Mul, SDiv, UDiv, SRem, URem, And, Or, Xor}), left, right);
    }
    }
  }

  Term condition(unsigned depth) {
    using enum TermOp;
    const Term left = integer(depth);
    const Term right = integer(depth);
    Term test = Term::binary(pick(std::array{Equal, SLess, SLess, ULess}), left, right);
    switch (depth == 0 ? 0 : below(6)) {
    case 1: return ~test;
    case 2: return test | condition(depth - 1);
    case 3: return ~(test & condition(depth - 1));
    default: return test;
    }
  }

  std::mt19937 random_;
  unsigned bits_;
};

bool isModel(const SymbolValues& values, const Query& query) {
  TermEvaluator evaluate(values);
  SymbolSet used;
  for (const Term& condition : query.conditions)
    condition.collectSymbols(used);
  const auto isInDomain = [&](SymbolId symbol) {
    const Domain& domain = query.domains.at(symbol);
    const int64_t value = values.contains(symbol) ? values.at(symbol) : 1;
    return domain.lowest <= value && value <= domain.highest;
  };
  return llvm::all_of(used, isInDomain) &&
         llvm::all_of(query.conditions, [&](const Term& condition) { return evaluate(condition) != 0; });
}

bool hasModel(const Query& query) {
  const Domain& first = query.domains.at(0);
  const Domain& second = query.domains.at(1);
  for (int64_t a = 0; a <= first.highest - first.lowest; ++a)
    for (int64_t b = 0; b <= second.highest - second.lowest; ++b)
      if (isModel({{0, first.lowest + a}, {1, second.lowest + b}}, query)) return true;
  return false;
}

using Tally = std::map<Answer::Kind, unsigned>;

/// Checks each answer that is not unknown, and counts the answers of each kind.
Tally compare(unsigned seeds, llvm::function_ref<Answer(const Query&)> decide) {
  Tally tally;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const Query query = RandomQuery(seed).query;
    const Answer answer = decide(query);
    ++tally[answer.kind];
    EXPECT_FALSE(answer.isSat() && !isModel(answer.model, query)) << "a false model, with seed " << seed;
    EXPECT_FALSE(answer.isUnsat() && hasModel(query)) << "a false refutation, with seed " << seed;
  }
  return tally;
}

TEST(BruteForceTest, IntervalsRefuteNothingThatHasAModel) {
  constexpr unsigned kSeeds = 4000;
  Tally tally = compare(kSeeds, [](const Query& query) {
    return Answer{isRefutedByIntervals(query) ? Answer::Kind::Unsat : Answer::Kind::Unknown};
  });
  EXPECT_GT(tally[Answer::Kind::Unsat], kSeeds / 10);
}

TEST(BruteForceTest, LocalSearchAgrees) {
  constexpr unsigned kSeeds = 1000;
  uint64_t spent = 0;
  Tally tally = compare(kSeeds, [&](const Query& query) { return searchLocally(query, spent); });
  EXPECT_GT(tally[Answer::Kind::Sat], kSeeds / 5);
  EXPECT_GT(tally[Answer::Kind::Unsat], kSeeds / 5);
}

TEST(BruteForceTest, Z3Agrees) {
  constexpr unsigned kSeeds = 120;
  Tally tally = compare(kSeeds, [](const Query& query) { return Solver(1).decideWithZ3(query); });
  EXPECT_GT(tally[Answer::Kind::Sat], kSeeds / 5);
  EXPECT_GT(tally[Answer::Kind::Unsat], kSeeds / 5);
}

} // namespace
} // namespace cudalint
