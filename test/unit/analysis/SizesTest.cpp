#include "analysis/link/Covers.h"
#include "analysis/link/FactSet.h"

#include <gtest/gtest.h>

namespace cudalint {
namespace {

constexpr SymbolId kN = 0;
constexpr SymbolId kD = 1;
constexpr SymbolId kM = 2;
const std::vector<Symbol> kSymbols{{"n"}, {"d"}, {"m"}};

Term number(int64_t value) { return Term::constant(value, 32); }
Term operator/(const Term& a, const Term& b) { return Term::binary(TermOp::SDiv, a, b); }
Term operator%(const Term& a, const Term& b) { return Term::binary(TermOp::SRem, a, b); }
Term less(const Term& a, const Term& b) { return Term::binary(TermOp::SLess, a, b); }
Term equal(const Term& a, const Term& b) { return Term::binary(TermOp::Equal, a, b); }
Term asReal(const Term& integer) { return Term::unary(TermOp::IntToReal, integer, 64); }
Term roundedUp(const Term& real) {
  return Term::unary(TermOp::RealToInt, Term::unary(TermOp::RealCeil, real, 64), 32);
}

class SizesTest : public testing::Test {
protected:
  const Term n = Term::symbol(kN, 32);
  const Term d = Term::symbol(kD, 32);
  const Term m = Term::symbol(kM, 32);
  const Term one = number(1);
  Solver solver{1'000'000};

  /// "items / divisor", when n is 1000, d is 256 and m is 3.
  static std::string coverText(const Term& grid) {
    const std::optional<CoverTerms> terms = coverOf(grid, kSymbols);
    if (!terms) return "none";
    const SymbolValues values{{kN, 1000}, {kD, 256}, {kM, 3}};
    TermEvaluator evaluator(values);
    const Cover cover = terms->evaluate(evaluator);
    return (cover.itemsName.empty() ? "" : cover.itemsName + " = ") + std::to_string(cover.items) + " / " +
           std::to_string(cover.divisor);
  }

  static FactSet factSetOf(llvm::ArrayRef<Term> facts) {
    SymbolSet symbols{kN, kD, kM};
    return {facts, symbols};
  }
  SymbolValues near(llvm::ArrayRef<Term> facts, const SymbolValues& wanted) {
    return factSetOf(facts).satisfyNear(wanted, solver).value_or(SymbolValues());
  }
  std::optional<int64_t> boundOfN(llvm::ArrayRef<Term> facts) {
    return factSetOf(facts).statedBoundOf(kN, near(facts, {{kN, 1}}));
  }
};

TEST_F(SizesTest, CoverSeesThroughEachWayOfRounding) {
  for (const Term& step : {number(256), number(256).named("block"), d}) {
    const std::map<std::string, Term> spellings{
        {"n / d", n / step},
        {"(n + d - 1) / d", (n + step - one) / step},
        {"(n + (d - 1)) / d", (n + (step - one)) / step},
        {"(n - 1 + d) / d", (n - one + step) / step},
        {"(d + n - 1) / d", (step + n - one) / step},
        {"(d - 1 + n) / d", (step - one + n) / step},
        {"(n - 1) / d + 1", (n - one) / step + one},
        {"1 + (n - 1) / d", one + (n - one) / step},
        {"n / d + 1", n / step + one},
        {"n / d + (n % d != 0)", n / step + (n % step).isNonZero().resized(32, false)},
        {"n % d ? n / d + 1 : n / d", Term::select((n % step).isNonZero(), n / step + one, n / step)},
        {"max(1, n / d)", Term::select(less(n / step, one), one, n / step)},
        {"ceil(double(n) / d)", roundedUp(Term::binary(TermOp::RealDiv, asReal(n), asReal(step)))},
        {"int blocks = (size_t(n) + d - 1) / d",
         Term::binary(TermOp::UDiv, n.resized(64, true) + step.resized(64, true) - Term::constant(1, 64),
                      step.resized(64, true))
             .resized(32, false)
             .named("blocks")}};
    for (const auto& [text, grid] : spellings)
      EXPECT_EQ(coverText(grid), "n = 1000 / 256") << text << (step.value() ? " with a constant" : "");
  }
}

TEST_F(SizesTest, CoverOfLiterals) {
  EXPECT_EQ(coverText((n + number(255)) / number(256)), "n = 1000 / 256");
  EXPECT_EQ(coverText((number(255) + n) / number(256)), "n = 1000 / 256");
  EXPECT_EQ(coverText(Term::binary(TermOp::AShr, n + number(255), number(8))), "n = 1000 / 256");
  EXPECT_EQ(coverText(roundedUp(Term::binary(TermOp::RealDiv, asReal(n), Term::real(256)))),
            "n = 1000 / 256");
  EXPECT_EQ(coverText((number(1000) + number(255)) / number(256)), "1000 / 256");
  EXPECT_EQ(coverText((number(256).named("count") + number(256) - one) / number(256)), "count = 256 / 256");
}

TEST_F(SizesTest, CoverKeepsWhatIsNoRounding) {
  EXPECT_EQ(coverText((n * m + number(255)) / number(256)), "3000 / 256");
  EXPECT_EQ(coverText((n + m + d - one) / d), "1003 / 256");
  EXPECT_EQ(coverText((n - number(2) + d - one) / d), "998 / 256");
  EXPECT_EQ(coverText((n - number(2) + number(255)) / number(256)), "998 / 256");
  EXPECT_EQ(coverText((n + one + number(255)) / number(256)), "1001 / 256");
  EXPECT_EQ(coverText(((n + m).named("total") + d - one) / d), "total = 1003 / 256");
  EXPECT_EQ(coverText((n + d * number(4) - one) / (d * number(4))), "n = 1000 / 1024");
  EXPECT_EQ(coverText((n / number(4) + d - one) / d), "250 / 256");
}

TEST_F(SizesTest, NoCoverWithoutDivision) {
  for (const Term& grid : {n, number(64), n * m, n + one})
    EXPECT_EQ(coverText(grid), "none");
}

TEST_F(SizesTest, FactsAreKeptIfConnected) {
  SymbolSet symbols{kN};
  const FactSet facts({less(d, number(10)), less(m, number(0)), less(n, d)}, symbols);
  EXPECT_EQ(symbols, (SymbolSet{kN, kD}));
  EXPECT_TRUE(facts.holdFor({{kN, 1}, {kD, 2}, {kM, 3}}));
  EXPECT_FALSE(facts.holdFor({{kN, 1}, {kD, 20}}));
}

TEST_F(SizesTest, FactThatAFreeSymbolCanMeetIsDropped) {
  SymbolSet symbols{kN};
  EXPECT_TRUE(FactSet(less(n, d), symbols).holdFor({{kN, 5}, {kD, 1}}));
  EXPECT_EQ(symbols, SymbolSet{kN});
}

TEST_F(SizesTest, RepairStaysNear) {
  EXPECT_EQ(near(less(number(0), n), {{kN, 1000}})[kN], 1000);
  EXPECT_EQ(near(equal(n % number(256), number(0)), {{kN, 1000}})[kN], 1024);
  EXPECT_EQ(near(equal(n & number(3), number(0)), {{kN, 1001}})[kN], 1004);
  EXPECT_EQ(near(equal(n & (n - one), number(0)), {{kN, 1000}})[kN], 1024);
  EXPECT_EQ(near(less(n, number(100)), {{kN, 1000}})[kN], 99);
  EXPECT_EQ(near({equal(n % number(32), number(0)), less(n, number(100))}, {{kN, 1000}})[kN] % 32, 0);
  EXPECT_EQ(near(equal(n, d * m), {{kN, 1}, {kD, 6}, {kM, 7}}), (SymbolValues{{kN, 42}, {kD, 6}, {kM, 7}}));
}

TEST_F(SizesTest, SolverFindsWhatRepairCannot) {
  SymbolValues values =
      near({equal(n * number(7) + number(3), number(864)), less(n, d)}, {{kN, 1}, {kD, 5000}});
  EXPECT_EQ(values[kN], 123);
  EXPECT_EQ(values[kD], 5000);
}

TEST_F(SizesTest, ContradictionHasNoValues) {
  for (FactSet facts :
       {factSetOf({less(n, number(5)), less(number(9), n)}), factSetOf(Term::boolean(false))}) {
    EXPECT_FALSE(facts.satisfyNear({{kN, 7}}, solver));
    EXPECT_TRUE(facts.areContradictory());
  }
}

TEST_F(SizesTest, FactsThatTheSolverCannotDecideAreNoContradiction) {
  FactSet facts = factSetOf(equal(n + n, m + m + one));
  Solver withoutZ3(0);
  EXPECT_FALSE(facts.satisfyNear({{kN, 7}, {kM, 7}}, withoutZ3));
  EXPECT_FALSE(facts.areContradictory());
}

TEST_F(SizesTest, StatedBounds) {
  EXPECT_EQ(boundOfN(less(n, number(100))), 99);
  EXPECT_EQ(boundOfN(~less(number(4096), n)), 4096);
  EXPECT_EQ(boundOfN({less(n, number(100)), less(n * number(4), number(100))}), 24);
  EXPECT_EQ(boundOfN(equal(n, number(48))), 48);
  EXPECT_EQ(boundOfN(less(number(0), n)), std::nullopt);
  EXPECT_EQ(boundOfN(less(number(0), n * number(4))), std::nullopt);
  EXPECT_EQ(boundOfN(equal(n % number(4), number(0))), std::nullopt);
  EXPECT_EQ(boundOfN(less(n, d)), std::nullopt);
}

} // namespace
} // namespace cudalint
