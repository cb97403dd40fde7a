#include "model/results/Ledger.h"

#include <gtest/gtest.h>

namespace cudalint {
namespace {

using enum GapKind;

TEST(LedgerTest, OnlyGraveGapsMakeItPartial) {
  EXPECT_FALSE(Ledger().isPartial());
  const auto isPartialWith = [](GapKind kind) {
    Ledger ledger;
    ledger.add({UnknownLength, "a length"});
    ledger.add({kind, "a reason"});
    return ledger.isPartial();
  };
  for (const GapKind kind : {Opaque, LostLaunch, Budget, OrderUnknown, NeverRan})
    EXPECT_TRUE(isPartialWith(kind)) << static_cast<int>(kind);
  for (const GapKind kind : {GuessedLaunch, FewerRuns, UnknownLength})
    EXPECT_FALSE(isPartialWith(kind)) << static_cast<int>(kind);
}

TEST(LedgerTest, GravestComesFirstAndEqualsKeepTheirOrder) {
  Ledger ledger;
  for (const LedgerEntry& gap : {LedgerEntry{FewerRuns, "d"}, {Budget, "c"}, {Opaque, "a"}, {Budget, "b"}})
    ledger.add(gap);
  std::string reasons;
  for (const LedgerEntry& gap : ledger.gaps)
    reasons += gap.reason;
  EXPECT_EQ(reasons, "acbd");
  EXPECT_TRUE(ledger.has(Budget));
  EXPECT_FALSE(ledger.has(NeverRan));
}

TEST(LedgerTest, GapIsListedOnceForEachPlace) {
  Ledger ledger;
  for (unsigned turn = 0; turn < 2; ++turn) {
    ledger.add({NeverRan, "why", SiteId::access(1)});
    ledger.add({NeverRan, "why", SiteId::operation(1)});
    ledger.add({NeverRan, "why", std::nullopt, {"k.cu", 3, 1}});
    ledger.add({NeverRan, "why", std::nullopt, {"k.cu", 4, 1}});
  }
  EXPECT_EQ(ledger.gaps.size(), 4U);
}

TEST(LedgerTest, MergeKeepsWhatEitherLaunchRanOrMissed) {
  Ledger ledger{.accesses = {{.hasRun = true}, {.isMissed = true}}, .gaps = {{UnknownLength, "a length"}}};
  ledger.merge({.accesses = {{.isSized = true}, {.hasRun = true}, {}},
                .gaps = {{NeverRan, "an access"}, {UnknownLength, "a length"}}});
  ASSERT_EQ(ledger.accesses.size(), 3U);
  EXPECT_TRUE(ledger.accesses[0].hasRun && ledger.accesses[0].isSized && !ledger.accesses[0].isMissed);
  EXPECT_TRUE(ledger.accesses[1].hasRun && ledger.accesses[1].isMissed);
  EXPECT_FALSE(ledger.accesses[2].hasRun || ledger.accesses[2].isMissed);
  EXPECT_EQ(ledger.gaps.size(), 2U);
  EXPECT_TRUE(ledger.isPartial());
}

} // namespace
} // namespace cudalint
