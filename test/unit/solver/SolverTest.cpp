#include "solver/Solver.h"

#include "Terms.h"

#include <gtest/gtest.h>

namespace cudalint {
namespace {

using Kind = Answer::Kind;

constexpr SymbolId kN = 0;
constexpr SymbolId kM = 1;
constexpr SymbolId kWide = 2;

Term number(int64_t value) { return Term::constant(value, 32); }
Term wideNumber(int64_t value) { return Term::constant(value, 64); }

class SolverTest : public testing::Test {
protected:
  const Term n = Term::symbol(kN, 32);
  const Term m = Term::symbol(kM, 32);
  const Term wide = Term::symbol(kWide, 64);
  /// No range shows that an even number is never an odd one.
  const Query parity{.conditions = {equal(n + n, m + m + number(1))}};
  Solver solver{1'000'000};
};

TEST_F(SolverTest, WantedValuesThatHoldAreTheModel) {
  const Answer answer = solver.decide({.conditions = {less(n, m)}, .near = {{kN, 3}, {kM, 9}, {kWide, 5}}});
  EXPECT_EQ(answer.kind, Kind::Sat);
  EXPECT_EQ(answer.model, (SymbolValues{{kN, 3}, {kM, 9}, {kWide, 5}}));
}

TEST_F(SolverTest, ModelIsAtMostTwiceAsFarAsTheNearest) {
  const int64_t found = solver.decide({.conditions = {less(number(5000), n)}, .near = {{kN, 64}}}).model[kN];
  EXPECT_GT(found, 5000);
  EXPECT_LE(found - 64, 2 * (5001 - 64));
  EXPECT_EQ(solver.work().z3Queries, 0U);
}

TEST_F(SolverTest, DisjointRangesAreUnsatWithoutZ3) {
  EXPECT_EQ(solver.decide({.conditions = {less(n, number(5)), less(number(9), n)}}).kind, Kind::Unsat);
  EXPECT_EQ(solver.decide({.conditions = {less(number(31), n)}, .domains = {{kN, {0, 31}}}}).kind,
            Kind::Unsat);
  EXPECT_EQ(solver.work().queries, 2U);
  EXPECT_EQ(solver.work().z3Queries, 0U);
}

TEST_F(SolverTest, WhatOnlyZ3RefutesIsUnknownWithoutIt) {
  EXPECT_EQ(solver.decideQuickly(parity).kind, Kind::Unknown);
  EXPECT_EQ(Solver(0).decide(parity).kind, Kind::Unknown);
  EXPECT_EQ(solver.decide(parity).kind, Kind::Unsat);
}

TEST_F(SolverTest, SpentBudgetGivesUnknown) {
  Solver thrifty(1);
  EXPECT_EQ(thrifty.decideWithZ3(parity).kind, Kind::Unsat);
  EXPECT_EQ(thrifty.decideWithZ3(parity).kind, Kind::Unknown);
  EXPECT_EQ(thrifty.work().z3Queries, 1U);
}

TEST_F(SolverTest, HardQuestionThatHasAModelIsNeverUnsat) {
  const Term other = Term::symbol(kN, 64);
  const Query factors{.conditions = {equal(wide * other, wideNumber(int64_t{1'000'000'007} * 998'244'353))},
                      .domains = {{kN, {2, INT32_MAX}}, {kWide, {2, INT32_MAX}}}};
  EXPECT_NE(solver.decide(factors).kind, Kind::Unsat);
}

TEST_F(SolverTest, RealsThatZ3IsNotToldOfGiveNoFalseModel) {
  const Term real = Term::unary(TermOp::IntToReal, n, 64);
  const Term isNegative =
      Term::binary(TermOp::RealLess, Term::binary(TermOp::RealMul, real, real), Term::real(-1));
  EXPECT_NE(solver.decideWithZ3({.conditions = {isNegative}}).kind, Kind::Sat);
}

TEST_F(SolverTest, ValuesGoAsFarAsTheirWidth) {
  for (const auto decide : {&Solver::decideQuickly, &Solver::decideWithZ3}) {
    EXPECT_EQ((solver.*decide)({.conditions = {equal(n + number(3), number(2'000'000'003))}}).model[kN],
              2'000'000'000);
    EXPECT_GT((solver.*decide)({.conditions = {less(wideNumber(int64_t{1} << 40), wide)}}).model[kWide],
              int64_t{1} << 40);
    EXPECT_LT((solver.*decide)({.conditions = {less(n, number(-(1 << 24)))}}).model[kN], -(1 << 24));
  }
}

TEST_F(SolverTest, ArithmeticWraps) {
  EXPECT_EQ(solver.decide({.conditions = {less(n + number(1), n)}}).model[kN], INT32_MAX);
}

TEST_F(SolverTest, ModelStaysInItsDomainThoughTheWantedValueIsOutside) {
  const Query query{
      .conditions = {equal(n % number(7), number(3))}, .domains = {{kN, {100, 106}}}, .near = {{kN, 3}}};
  EXPECT_EQ(solver.decideQuickly(query).model[kN], 101);
  EXPECT_EQ(solver.decideWithZ3(query).model[kN], 101);
}

TEST_F(SolverTest, Z3LeavesAloneWhatNeedNotMove) {
  const Query query{.conditions = {equal(n * number(7), number(861)), less(n, m)},
                    .domains = {{kN, {0, 1000}}},
                    .near = {{kN, 1}, {kM, 5000}}};
  EXPECT_EQ(solver.decideWithZ3(query).model, (SymbolValues{{kN, 123}, {kM, 5000}}));
}

} // namespace
} // namespace cudalint
