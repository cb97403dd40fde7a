// What each detector sees in one run, before any rule has judged it.
#include "IrKernel.h"
#include "analysis/detect/Observe.h"
#include "analysis/scenarios/Planning.h"

#include <gtest/gtest.h>

namespace cudalint {
namespace {

const std::string kTile = "ptr addrspacecast (ptr addrspace(3) @tile to ptr)";
const std::string kFillTile = "%own = getelementptr i32, " + kTile + ", i32 %t\n store i32 %t, ptr %own\n";
const std::string kLoadMirror =
    "%m = sub i32 63, %t\n %mirror = getelementptr i32, " + kTile + ", i32 %m\n %v = load i32, ptr %mirror\n";
const std::string kStoreResult = "%out = getelementptr i32, ptr %x, i32 %i\n store i32 %v, ptr %out\n";

/// A barrier starts a block of its own, as the front end leaves it.
std::string barrier(const std::string& label = "meet") {
  return "br label %" + label + "\n" + label +
         ":\n call i32 (...) @cudalint.barrier.i32(i32 0, i32 0, i1 true, i1 false, i1 true)\n br label "
         "%after." +
         label + "\nafter." + label + ":\n";
}

std::string guarded(const std::string& test, const std::string& body) {
  return "%test = icmp " + test + "\n br i1 %test, label %then, label %done\nthen:\n" + body +
         "\n br label %done\ndone:\n";
}

struct Sizes {
  int64_t blocks = 1;
  int64_t threads = 64;
  int64_t n = 0;
};

Observations run(const std::string& body, const Sizes& sizes = {}, bool measuresCosts = false) {
  const IrKernel kernel(body);
  const IsolatedLaunch launch = launchOf(number(sizes.blocks), sizes.threads, number(sizes.n));
  const LaunchCase launchCase(kernel.prepared.facts, launch, false);
  Scenario scenario{.measuresCosts = measuresCosts};
  evaluateLaunch(scenario, launchCase);
  return observe(kernel.prepared, planExecution(kernel.prepared, launchCase, scenario));
}

template <typename Fault>
std::vector<Fault> seen(const std::string& body, const Sizes& sizes = {}) {
  std::vector<Fault> faults;
  for (const AnyFault& fault : run(body, sizes).sightings)
    if (std::holds_alternative<Fault>(fault)) faults.push_back(std::get<Fault>(fault));
  return faults;
}

TEST(DetectorsTest, OrderedExchangeShowsNothing) {
  const Observations observed = run(kFillTile + barrier() + kLoadMirror + kStoreResult, {.blocks = 2});
  EXPECT_EQ(observed.trace.reachedAccesses, std::vector<bool>(3, true));
  EXPECT_TRUE(observed.sightings.empty());
}

TEST(DetectorsTest, RaceNamesBothThreadsInProgramOrder) {
  const std::vector<Race> races = seen<Race>(kFillTile + kLoadMirror + kStoreResult);
  ASSERT_FALSE(races.empty());
  for (const Race& race : races) {
    EXPECT_EQ(race.kind, Race::Kind::Conflict);
    EXPECT_EQ(std::pair(race.first.access, race.second.access), std::pair(0U, 1U));
    EXPECT_EQ(race.first.thread.thread.x + race.second.thread.thread.x, 63U);
    EXPECT_EQ(race.offset, 4 * static_cast<int64_t>(race.first.thread.thread.x));
  }
}

TEST(DetectorsTest, BlocksRaceInGlobalMemory) {
  const std::string body = "%out = getelementptr i32, ptr %x, i32 %t\n store i32 %b, ptr %out";
  EXPECT_TRUE(seen<Race>(body).empty());
  const std::vector<Race> races = seen<Race>(body, {.blocks = 2});
  ASSERT_EQ(races.size(), 1U);
  EXPECT_NE(races[0].first.thread.block, races[0].second.thread.block);
}

TEST(DetectorsTest, EqualStoresAreSeenAndAtomicsAreNot) {
  const std::vector<Race> races = seen<Race>("store i32 7, ptr %x");
  ASSERT_EQ(races.size(), 1U);
  EXPECT_EQ(races[0].kind, Race::Kind::Repetition);
  EXPECT_TRUE(seen<Race>("atomicrmw add ptr %x, i32 %t monotonic").empty());
}

TEST(DetectorsTest, KeyedUpdateCountsItsThreads) {
  const std::string body = R"(
    %keys = getelementptr i32, ptr %y, i32 %t
    %key = load i32, ptr %keys
    %bin = getelementptr i32, ptr %x, i32 %key
    %old = load i32, ptr %bin
    %new = add i32 %old, 1
    store i32 %new, ptr %bin)";
  const std::vector<Race> races = seen<Race>(body, {.threads = 40});
  const auto keyed = std::ranges::find(races, Race::Kind::KeyedUpdate, &Race::kind);
  ASSERT_NE(keyed, races.end());
  EXPECT_EQ(keyed->threads, 40U);
  EXPECT_TRUE(seen<Race>(body, {.threads = 1}).empty());
}

TEST(DetectorsTest, OverrunNamesTheFirstThreadOutside) {
  EXPECT_TRUE(seen<Overrun>(kFillTile).empty());
  const std::vector<Overrun> overruns = seen<Overrun>(kFillTile, {.threads = 96});
  ASSERT_EQ(overruns.size(), 1U);
  EXPECT_EQ(overruns[0].event.thread.thread.x, 64U);
  EXPECT_EQ(overruns[0].offset, 256);
  EXPECT_FALSE(overruns[0].hasInferredLength());
}

TEST(DetectorsTest, GuardThatLetsItsBoundThroughIsSeen) {
  const std::string store = "%out = getelementptr i32, ptr %x, i32 %i\n store i32 %i, ptr %out";
  const Sizes sizes{.blocks = 2, .n = 100};
  EXPECT_TRUE(seen<Overrun>(guarded("slt i32 %i, %n", store), sizes).empty());
  const std::vector<Overrun> overruns = seen<Overrun>(guarded("sle i32 %i, %n", store), sizes);
  ASSERT_EQ(overruns.size(), 1U);
  ASSERT_TRUE(overruns[0].bound);
  EXPECT_TRUE(overruns[0].bound->isInclusive);
  EXPECT_EQ(overruns[0].bound->index, 100);
  EXPECT_EQ(overruns[0].bound->boundName, "n");
}

TEST(DetectorsTest, UnwrittenReadCountsOnceItIsUsed) {
  const std::string halfFilled = kFillTile + barrier() + kLoadMirror;
  EXPECT_TRUE(seen<UnwrittenRead>(halfFilled, {.threads = 32}).empty());
  const std::vector<UnwrittenRead> reads = seen<UnwrittenRead>(halfFilled + kStoreResult, {.threads = 32});
  ASSERT_EQ(reads.size(), 1U);
  EXPECT_EQ(reads[0].event.access, 1U);
  EXPECT_EQ(reads[0].usedAt, SiteId::access(2));
  EXPECT_GE(reads[0].offset, 32 * 4);
}

TEST(DetectorsTest, ThreadsThatWaitAtTwoBarriersMissEachOther) {
  const std::string body = guarded("ult i32 %t, 32", barrier("inner")) + barrier("outer");
  EXPECT_TRUE(seen<MissedSync>(body, {.threads = 32}).empty());
  const std::vector<MissedSync> missed = seen<MissedSync>(body);
  ASSERT_FALSE(missed.empty());
  EXPECT_EQ(missed[0].kind, MissedSync::Kind::WaitsElsewhere);
  EXPECT_TRUE(missed[0].isBarrier);
  EXPECT_LT(missed[0].present.thread.x, 32U);
  EXPECT_GE(missed[0].absent.thread.x, 32U);
}

TEST(DetectorsTest, ShuffleFromAnAbsentLaneIsSeen) {
  const std::string body =
      "br label %meet\nmeet:\n"
      "%v = call i32 (...) @cudalint.shuffle.i32(i32 -1, i32 %t, i32 20, i32 31, i32 0)\n" +
      kStoreResult;
  EXPECT_TRUE(seen<MissedSync>(body, {.threads = 32}).empty());
  const std::vector<MissedSync> missed = seen<MissedSync>(body, {.threads = 16});
  ASSERT_EQ(missed.size(), 1U);
  EXPECT_EQ(missed[0].kind, MissedSync::Kind::ReadsAbsentLane);
  // Lane 20, counted on past the block's end.
  EXPECT_EQ(missed[0].absent.thread.str(), "(4,0,1)");
}

TEST(DetectorsTest, IndexThatWrapsIsSeen) {
  const std::string body = R"(
    %index = mul nsw i32 %t, %n
    %wide = sext i32 %index to i64
    %out = getelementptr i32, ptr %x, i64 %wide
    store i32 %t, ptr %out)";
  EXPECT_TRUE(seen<Overflow>(body, {.n = 1 << 25}).empty());
  const std::vector<Overflow> overflows = seen<Overflow>(body, {.n = 1 << 26});
  ASSERT_EQ(overflows.size(), 1U);
  EXPECT_EQ(overflows[0].thread.thread.x, 32U);
  EXPECT_EQ(overflows[0].value, uint64_t{1} << 31);
}

TEST(DetectorsTest, CostMeterCountsSectors) {
  const std::string body = "%index = mul i32 %t, %n\n %out = getelementptr i32, ptr %x, i32 %index\n"
                           "store i32 %t, ptr %out";
  for (const auto& [stride, sectors] : {std::pair{1, 4}, {2, 8}, {8, 32}}) {
    const std::optional<Costs> costs = run(body, {.n = stride}, true).costs;
    ASSERT_TRUE(costs);
    EXPECT_EQ(costs->accesses[0].perRequest(), sectors);
    EXPECT_EQ(costs->accesses[0].idealPerRequest(), 4);
  }
}

} // namespace
} // namespace cudalint
