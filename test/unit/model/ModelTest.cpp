#include "model/results/Finding.h"
#include "model/terms/Term.h"

#include <gtest/gtest.h>
#include <llvm/ADT/APInt.h>

#include <random>

namespace cudalint {
namespace {

using llvm::APInt;

Term number(int64_t value) { return Term::constant(value, 32); }
Term symbol(SymbolId id) { return Term::symbol(id, 32); }

void expectResult(TermOp op, const APInt& a, const APInt& b, const APInt& result) {
  const unsigned bits = a.getBitWidth();
  const Term folded =
      Term::binary(op, Term::constant(a.getZExtValue(), bits), Term::constant(b.getZExtValue(), bits));
  const SymbolValues values{{0, a.getSExtValue()}, {1, b.getSExtValue()}};
  const uint64_t evaluated =
      TermEvaluator(values)(Term::binary(op, Term::symbol(0, bits), Term::symbol(1, bits)));
  SCOPED_TRACE(testing::Message() << "operation " << int(op) << " of " << bits << " bits on "
                                  << a.getSExtValue() << ", " << b.getSExtValue());
  EXPECT_EQ(folded.bits(), result.getBitWidth());
  EXPECT_EQ(folded.value(), result.getZExtValue());
  EXPECT_EQ(evaluated, result.getZExtValue());
}

void expectEveryOperation(const APInt& a, const APInt& b) {
  const APInt zero = APInt::getZero(a.getBitWidth());
  const std::map<TermOp, APInt> results{{TermOp::Add, a + b},
                                        {TermOp::Sub, a - b},
                                        {TermOp::Mul, a * b},
                                        {TermOp::SDiv, b.isZero() ? zero : a.sdiv(b)},
                                        {TermOp::UDiv, b.isZero() ? zero : a.udiv(b)},
                                        {TermOp::SRem, b.isZero() ? zero : a.srem(b)},
                                        {TermOp::URem, b.isZero() ? zero : a.urem(b)},
                                        {TermOp::Shl, a.shl(b)},
                                        {TermOp::LShr, a.lshr(b)},
                                        {TermOp::AShr, a.ashr(b)},
                                        {TermOp::And, a & b},
                                        {TermOp::Or, a | b},
                                        {TermOp::Xor, a ^ b},
                                        {TermOp::Equal, APInt(1, a == b ? 1 : 0)},
                                        {TermOp::SLess, APInt(1, a.slt(b) ? 1 : 0)},
                                        {TermOp::ULess, APInt(1, a.ult(b) ? 1 : 0)}};
  for (const auto& [op, result] : results)
    expectResult(op, a, b, result);
}

TEST(Term, FoldsAndEvaluatesLikeApInt) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): tests must repeat.
  for (const unsigned bits : {8, 32, 64}) {
    std::vector<APInt> samples{APInt::getAllOnes(bits), APInt::getSignedMinValue(bits),
                               APInt::getSignedMaxValue(bits)};
    for (const unsigned small : {0U, 1U, 2U, bits - 1, bits})
      samples.emplace_back(bits, small);
    while (samples.size() < 16)
      samples.emplace_back(bits, random() >> (64 - bits));
    for (const APInt& a : samples)
      for (const APInt& b : samples)
        expectEveryOperation(a, b);
  }
}

TEST(Term, ConstantKeepsItsShape) {
  const Term grid = Term::binary(TermOp::SDiv, number(1000) + number(255), number(256));
  EXPECT_EQ(grid.value(), 4U);
  EXPECT_EQ(grid.op(), TermOp::SDiv);
  EXPECT_TRUE(grid.sameAs(number(4)));
}

TEST(Term, LongConstantChainsStayShallow) {
  Term count = number(0);
  for (int turn = 0; turn < 1000; ++turn)
    count = count + number(1);
  EXPECT_EQ(count.value(), 1000U);
  EXPECT_LT(count.depth(), 32U);
}

TEST(Term, NamesDoNotMakeTermsDiffer) {
  const Term sum = symbol(0) + symbol(1);
  EXPECT_TRUE((symbol(0).named("n") + symbol(1)).named("total").sameAs(sum));
  EXPECT_FALSE(sum.sameAs(symbol(0) - symbol(1)));
  EXPECT_FALSE(sum.sameAs(symbol(0) + symbol(2)));
  EXPECT_EQ(sum.named("first").named("second").name(), "first");
  EXPECT_EQ(sum.named("total").resized(64, true).core().identity(), sum.identity());
  EXPECT_EQ(sum.symbols(), (SymbolSet{0, 1}));
}

TEST(Term, ConditionsFold) {
  const Term test = Term::binary(TermOp::SLess, symbol(0), symbol(1));
  EXPECT_TRUE((~~test).sameAs(test));
  EXPECT_TRUE((test & Term::boolean(true)).sameAs(test));
  EXPECT_EQ((test | Term::boolean(true)).value(), 1U);
  EXPECT_EQ((test & ~test).value(), 0U);
  EXPECT_EQ((~test | test).value(), 1U);
  EXPECT_EQ(Term::binary(TermOp::SLess, symbol(0), symbol(0).named("n")).value(), 0U);
  EXPECT_TRUE(test.resized(32, false).isNonZero().sameAs(test));
  EXPECT_TRUE(Term::select(test, symbol(2), symbol(2)).sameAs(symbol(2)));
}

TEST(TermEvaluator, ConvertsAndSelects) {
  const SymbolValues values{{0, -3}};
  TermEvaluator evaluate(values);
  EXPECT_EQ(evaluate.signedValue(symbol(0).resized(64, true)), -3);
  EXPECT_EQ(evaluate.signedValue(symbol(0).resized(64, false)), 0xfffffffd);
  EXPECT_EQ(evaluate(symbol(0).resized(8, true)), 0xfdU);
  EXPECT_EQ(evaluate(Term::select(symbol(0).isNonZero(), number(5), number(6))), 5U);
  EXPECT_EQ(evaluate(symbol(7)), 1U);
  const Term half =
      Term::binary(TermOp::RealDiv, Term::unary(TermOp::IntToReal, symbol(0), 64), Term::real(2));
  const auto rounded = [&](TermOp op) {
    return evaluate.signedValue(Term::unary(TermOp::RealToInt, Term::unary(op, half, 64), 32));
  };
  EXPECT_EQ(rounded(TermOp::RealCeil), -1);
  EXPECT_EQ(rounded(TermOp::RealFloor), -2);
}

TEST(TermEvaluator, NoticesLostBits) {
  const auto overflows = [](const Term& term) {
    const SymbolValues values{{0, 1 << 16}};
    TermEvaluator evaluate(values);
    evaluate(term);
    return evaluate.hasOverflowed();
  };
  const Term wide = symbol(0).resized(64, true);
  EXPECT_TRUE(overflows(symbol(0) * symbol(0)));
  EXPECT_TRUE(overflows((wide * wide).resized(32, true)));
  EXPECT_FALSE(overflows(wide * wide));
  EXPECT_FALSE(overflows(symbol(0) * number(-4)));
  EXPECT_FALSE(overflows(Term::select(symbol(0).isNonZero(), number(1), symbol(0) * symbol(0))));
}

TEST(TermEvaluator, SharedPartsAreVisitedOnce) {
  Term doubled = Term::symbol(0, 64);
  for (int turn = 0; turn < 60; ++turn)
    doubled = doubled + doubled;
  const SymbolValues values{{0, 1}};
  EXPECT_EQ(TermEvaluator(values)(doubled), uint64_t{1} << 60);
  unsigned parts = 0;
  doubled.forEachPart([&](const Term&) { ++parts; });
  EXPECT_EQ(parts, 61U);
}

struct Sketch {
  std::string message;
  unsigned line = 1;
  Severity severity = Severity::Warning;
  std::string cause;
  std::string check = "data-race";
  std::string file = "/a.cu";
};

/// The messages that are left, run together.
std::string merged(std::initializer_list<Sketch> sketches) {
  std::vector<Finding> findings;
  for (const Sketch& each : sketches)
    findings.push_back({.check = each.check,
                        .severity = each.severity,
                        .range = Range::at({each.file, each.line, 1}),
                        .message = each.message,
                        .cause = each.cause});
  mergeFindings(findings);
  std::string messages;
  for (const Finding& finding : findings)
    messages += finding.message;
  return messages;
}

TEST(MergeFindings, KeepsTheStrongestThenTheFirstOfALine) {
  EXPECT_EQ(merged({{"a"}, {"b"}}), "a");
  EXPECT_EQ(merged({{"a"}, {"b", 1, Severity::Error}, {"c", 1, Severity::Error}, {"d"}}), "b");
}

TEST(MergeFindings, CauseOverridesTheLine) {
  EXPECT_EQ(merged({{.message = "a", .line = 9, .cause = "tile"}, {.message = "b", .cause = "tile"}}), "a");
  EXPECT_EQ(merged({{.message = "a", .cause = "tile"}, {.message = "b", .cause = "sums"}}), "ab");
}

TEST(MergeFindings, SortsByFileLineAndCheck) {
  EXPECT_EQ(
      merged({{.message = "d", .file = "/b.cu"}, {"c", 10}, {"b"}, {.message = "a", .check = "block-size"}}),
      "abcd");
}

} // namespace
} // namespace cudalint
