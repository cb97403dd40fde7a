// The sizes that are chosen at first, and those that `analyze` then solves for.
#include "analysis/scenarios/Scenarios.h"

#include "IrKernel.h"
#include "analysis/Analyze.h"

#include <gmock/gmock.h>

namespace cudalint {
namespace {

using testing::Contains;
using testing::Each;
using testing::Truly;

const std::string kGuardedStore = R"(
    %isInside = icmp slt i32 %i, %n
    br i1 %isInside, label %inside, label %done
  inside:
    %out = getelementptr i32, ptr %x, i32 %i
    store i32 %i, ptr %out
    br label %done
  done:)";

const std::string kRaceForOneSize = R"(
    %isRare = icmp eq i32 %n, 3000017
    br i1 %isRare, label %rare, label %done
  rare:
    store i32 %t, ptr %x
    br label %done
  done:)";

class ScenariosTest : public testing::Test {
protected:
  const Term n = Term::symbol(0, 32);
  IsolatedLaunch launch = launchOf(blocksFor(n, 128), 128);

  std::vector<Scenario> chosen() const {
    const IrKernel kernel(kGuardedStore);
    LaunchCase launchCase(kernel.prepared.facts, launch, false);
    Solver solver(1'000'000);
    return chooseScenarios(launchCase, kernel.prepared.facts, 0, solver);
  }

  std::vector<int64_t> sizes() const {
    std::vector<int64_t> values;
    for (const Scenario& scenario : chosen())
      values.push_back(scenario.values.at(0));
    return values;
  }

  Examination examine(const std::string& body) const {
    RunMemo memo;
    return analyze(IrKernel(body).prepared, launch, {}, {}, memo);
  }
};

bool hasRace(const Run& run) { return !run.faults.races.empty(); }

TEST_F(ScenariosTest, OpenSizeIsTriedRaggedAndRound) {
  ASSERT_FALSE(sizes().empty());
  EXPECT_EQ(sizes().front(), 129);
  EXPECT_THAT(sizes(), Contains(Truly([](int64_t size) { return size > 256 && size % 128 != 0; })));
  EXPECT_THAT(sizes(), Contains(Truly([](int64_t size) { return size > 256 && size % 128 == 0; })));
  for (const Scenario& scenario : chosen()) {
    EXPECT_TRUE(scenario.canRun);
    EXPECT_EQ(static_cast<int64_t>(scenario.grid.x), (scenario.values.at(0) + 127) / 128);
  }
  EXPECT_EQ(llvm::count_if(chosen(), std::mem_fn(&Scenario::measuresCosts)), 1);
}

TEST_F(ScenariosTest, ConstantLaunchIsRunOnce) {
  launch = launchOf(number(8), 128, number(1000));
  const std::vector<Scenario> scenarios = chosen();
  ASSERT_EQ(scenarios.size(), 1U);
  EXPECT_EQ(scenarios[0].kind, Scenario::Kind::Stated);
}

TEST_F(ScenariosTest, DefaultIsTried) {
  launch.symbols[0] = {.name = "n", .origin = SymbolOrigin::Input, .usual = 7777};
  EXPECT_THAT(sizes(), Contains(7777));
}

TEST_F(ScenariosTest, FactsHoldInEachAndTheirBoundIsTried) {
  launch.launch->facts = {less(n, number(50'001)), ~(n & number(3)).isNonZero()};
  EXPECT_THAT(sizes(), Each(Truly([](int64_t size) { return size <= 50'000 && size % 4 == 0; })));
  EXPECT_THAT(sizes(), Contains(50'000));
}

TEST_F(ScenariosTest, ContradictionIsImpossible) {
  launch.launch->facts = {less(n, number(5)), less(number(9), n)};
  EXPECT_TRUE(chosen().empty());
  const Examination examination = examine(kGuardedStore);
  EXPECT_TRUE(examination.isImpossible);
  EXPECT_FALSE(examination.hasRun);
}

TEST_F(ScenariosTest, BranchThatNoRunTookIsSolvedFor) {
  const Examination examination = examine(kRaceForOneSize);
  const auto racing = llvm::find_if(examination.runs, hasRace);
  ASSERT_NE(racing, examination.runs.end());
  EXPECT_EQ(racing->values, "n = 3000017");
  EXPECT_TRUE(examination.ledger.accesses[0].hasRun);
}

TEST_F(ScenariosTest, BranchThatTheFactsRuleOutIsDead) {
  launch.launch->facts = {less(n, number(50'000))};
  const Examination examination = examine(kRaceForOneSize);
  EXPECT_TRUE(llvm::none_of(examination.runs, hasRace));
  EXPECT_FALSE(examination.ledger.accesses[0].hasRun);
  EXPECT_FALSE(examination.ledger.accesses[0].isMissed);
  EXPECT_FALSE(examination.ledger.isPartial());
}

} // namespace
} // namespace cudalint
