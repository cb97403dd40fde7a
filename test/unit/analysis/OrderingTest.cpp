#include "analysis/ordering/Flights.h"
#include "analysis/ordering/HappensBefore.h"
#include "analysis/ordering/Signals.h"

#include <gtest/gtest.h>

#include <random>

namespace cudalint {
namespace {

using enum HappensBefore::Order;
using enum MemoryScope;

constexpr uint32_t kAll = ~0U;
constexpr HappensBefore::Location kFlag = 4;
constexpr HappensBefore::Location kOtherFlag = 8;

/// Two blocks of three warps.
class OrderingTest : public testing::Test {
protected:
  OrderingTest() {
    order.startBlock(96, 0);
    order.startBlock(96, 1);
  }

  Epoch event(uint16_t thread, uint16_t block = 0) { return {order.tick(), block, thread}; }
  /// How a new event of that thread stands to an earlier one.
  HappensBefore::Order seenBy(Epoch earlier, uint16_t thread, uint16_t block = 0) {
    return order.orderOf(earlier, event(thread, block));
  }
  void release(Epoch writer, MemoryScope scope) {
    order.write(kFlag, writer, scope, false, order.knownTo(Lanes::of(writer)));
  }

  HappensBefore order;
};

TEST_F(OrderingTest, OnlyAThreadsOwnEventsAreOrderedAtFirst) {
  const Epoch write = event(0);
  EXPECT_EQ(seenBy(write, 0), Synchronized);
  EXPECT_EQ(seenBy(write, 1), None);
  EXPECT_EQ(seenBy(write, 32), None);
  EXPECT_EQ(seenBy(write, 0, 1), None);
}

TEST_F(OrderingTest, BarrierOrdersWhatCameBeforeItInItsBlock) {
  const Epoch before = event(0);
  const Epoch elsewhere = event(0, 1);
  order.syncBlock(0);
  const Epoch after = event(0);
  EXPECT_EQ(seenBy(before, 95), Synchronized);
  EXPECT_EQ(seenBy(after, 95), None);
  EXPECT_EQ(seenBy(before, 95, 1), None);
  EXPECT_EQ(seenBy(elsewhere, 95, 1), None);
  EXPECT_TRUE(order.isOverFor(0, before));
  EXPECT_FALSE(order.isOverFor(0, after));
  EXPECT_FALSE(order.isOverFor(1, before));
}

TEST_F(OrderingTest, BarrierCoversThreadsThatHaveExited) {
  const Epoch last = event(95);
  order.syncBlock(0);
  EXPECT_EQ(seenBy(last, 0), Synchronized);
}

TEST_F(OrderingTest, NamedBarrierTellsOnlyThoseThatMeet) {
  const Epoch write = event(0);
  order.arrive(0, {0, 0, kAll});
  order.arrive(0, {0, 1, kAll});
  order.endPhase(0);
  order.pass(0, {0, 0, kAll});
  order.pass(0, {0, 1, kAll});
  EXPECT_EQ(seenBy(write, 32), Synchronized);
  EXPECT_EQ(seenBy(write, 64), None);
  EXPECT_FALSE(order.isOverFor(0, write));
}

TEST_F(OrderingTest, WarpBarrierStaysInItsWarp) {
  const Epoch inside = event(3);
  const Epoch outside = event(35);
  order.syncWarp({0, 0, kAll}, kAll);
  EXPECT_EQ(seenBy(inside, 31), Synchronized);
  EXPECT_EQ(seenBy(inside, 32), None);
  EXPECT_EQ(seenBy(outside, 31), None);
  EXPECT_EQ(seenBy(outside, 36), None);
}

TEST_F(OrderingTest, MaskedWarpBarriersAreTransitiveForwardsOnly) {
  const Epoch first = event(0);
  const Epoch third = event(2);
  order.syncWarp({0, 0, 0b011}, kAll);
  EXPECT_EQ(seenBy(first, 1), Synchronized);
  EXPECT_EQ(seenBy(first, 2), None);
  order.syncWarp({0, 0, 0b110}, kAll);
  EXPECT_EQ(seenBy(first, 2), Synchronized);
  EXPECT_EQ(seenBy(third, 0), None);
}

TEST_F(OrderingTest, GridBarrierOrdersBlocks) {
  const Epoch before = event(7);
  order.syncGrid();
  const Epoch after = event(7);
  EXPECT_EQ(seenBy(before, 50, 1), Synchronized);
  EXPECT_EQ(seenBy(before, 50), Synchronized);
  EXPECT_EQ(seenBy(after, 50, 1), None);
}

TEST_F(OrderingTest, AcquireLearnsOfWhatCameBeforeTheRelease) {
  const Epoch data = event(0);
  release(event(0), Device);
  const Epoch late = event(0);
  order.read(kFlag, event(5, 1), Device, true);
  EXPECT_EQ(seenBy(data, 5, 1), Synchronized);
  EXPECT_EQ(seenBy(late, 5, 1), None);
  EXPECT_EQ(seenBy(data, 6, 1), None);
}

TEST_F(OrderingTest, BarriersPassOnWhatWasAcquired) {
  const Epoch data = event(0);
  release(event(0), Device);
  order.read(kFlag, event(5, 1), Device, true);
  order.syncWarp({1, 0, kAll}, kAll);
  EXPECT_EQ(seenBy(data, 6, 1), Synchronized);
  EXPECT_EQ(seenBy(data, 64, 1), None);
  order.syncBlock(1);
  EXPECT_EQ(seenBy(data, 64, 1), Synchronized);
}

TEST_F(OrderingTest, AcquireWithinABlockSaysNothingOfOtherBlocks) {
  const Epoch elsewhere = event(0, 1);
  const Epoch data = event(0);
  release(event(0), Block);
  order.read(kFlag, event(40), Block, true);
  EXPECT_EQ(seenBy(data, 40), Synchronized);
  EXPECT_EQ(seenBy(elsewhere, 40), None);
}

TEST_F(OrderingTest, SyncAcrossBlocksLeavesABlocksOwnThreadsUnordered) {
  const Epoch write = event(0);
  order.syncAcrossBlocks();
  EXPECT_EQ(seenBy(write, 0, 1), Synchronized);
  EXPECT_EQ(seenBy(write, 32), None);
}

TEST_F(OrderingTest, DistanceIsTheNarrowestScopeThatSpansBoth) {
  order.startBlock(96, 1);
  EXPECT_EQ(order.distance(event(3), event(3)), Thread);
  EXPECT_EQ(order.distance(event(3), event(4)), Block);
  EXPECT_EQ(order.distance(event(3, 1), event(3, 2)), Cluster);
  EXPECT_EQ(order.distance(event(3), event(3, 1)), Device);
}

TEST_F(OrderingTest, FlightStateFollowsCommitsAndWaits) {
  constexpr AsyncQueue kQueue = AsyncQueue::Copy;
  Flights flights(order);
  const Epoch copy = event(0);
  const Lanes lanes = Lanes::of(copy);
  EXPECT_EQ(flights.stateOf(copy, kQueue), FlightState::Uncommitted);
  flights.wait(lanes, kQueue, 0);
  EXPECT_EQ(flights.stateOf(copy, kQueue), FlightState::Uncommitted);
  flights.commit(lanes, kQueue);
  EXPECT_EQ(flights.stateOf(copy, kQueue), FlightState::Committed);
  flights.wait(lanes, kQueue, 1);
  EXPECT_EQ(flights.stateOf(copy, kQueue), FlightState::LeftByWait);
  flights.wait(lanes, kQueue, 0);
  EXPECT_EQ(flights.stateOf(copy, kQueue), FlightState::Waited);

  const Epoch next = event(0);
  flights.track(lanes, kQueue, 0);
  EXPECT_EQ(flights.stateOf(next, kQueue), FlightState::Tracked);
}

class SignalsTest : public OrderingTest {
protected:
  Signals signals{order};
};

TEST_F(SignalsTest, NamesTheFlagBetweenTwoAccesses) {
  const Epoch data = event(0);
  signals.write(kFlag, event(0), 11);
  signals.read(kFlag, event(5, 1), 22);
  const std::optional<Signals::Signal> signal = signals.between(data, event(5, 1));
  ASSERT_TRUE(signal);
  EXPECT_EQ(signal->writeSite, 11U);
  EXPECT_EQ(signal->readSite, 22U);
  EXPECT_EQ(signals.lastReadSiteBefore(event(5, 1)), 22U);
  EXPECT_EQ(seenBy(data, 5, 1), None);
}

TEST_F(SignalsTest, FlagSaysNothingOfWhatFollowsIt) {
  signals.write(kFlag, event(0), 1);
  const Epoch data = event(0);
  signals.read(kFlag, event(5, 1), 2);
  EXPECT_FALSE(signals.between(data, event(5, 1)));
}

TEST_F(SignalsTest, FlagThatIsReadTooSoonSaysNothing) {
  signals.write(kFlag, event(9), 1);
  const Epoch data = event(0);
  signals.read(kFlag, event(5, 1), 2);
  signals.write(kFlag, event(0), 1);
  EXPECT_FALSE(signals.between(data, event(5, 1)));
}

TEST_F(SignalsTest, OtherThreadsOfEitherSideNeedABarrier) {
  const Epoch before = event(40);
  order.syncBlock(0);
  const Epoch after = event(40);
  signals.write(kFlag, event(0), 1);
  signals.read(kFlag, event(0, 1), 2);
  EXPECT_FALSE(signals.between(before, event(40, 1)));
  order.syncBlock(1);
  EXPECT_TRUE(signals.between(before, event(40, 1)));
  EXPECT_FALSE(signals.between(after, event(40, 1)));
}

TEST_F(SignalsTest, ReadObservesOnlyItsOwnFlag) {
  const Epoch write = event(0);
  const Epoch other = event(1);
  signals.write(kFlag, write, 1);
  signals.write(kOtherFlag, other, 2);
  signals.read(kFlag, event(5, 1), 3);
  EXPECT_TRUE(signals.hasObserved(kFlag, write, event(5, 1)));
  EXPECT_FALSE(signals.hasObserved(kFlag, write, event(6, 1)));
  EXPECT_FALSE(signals.hasObserved(kOtherFlag, other, event(5, 1)));
}

Clock clockOf(Clock::Entry entry) { return Clock(llvm::ArrayRef(entry)); }

TEST(ClockTest, CoversOnlyItsLanesBeforeItsTime) {
  const Clock clock = clockOf({.block = 1, .warp = 2, .lanes = 0b10, .time = 7});
  EXPECT_TRUE(clock.covers({6, 1, 65}));
  EXPECT_FALSE(clock.covers({7, 1, 65}));
  EXPECT_FALSE(clock.covers({6, 1, 64}));
  EXPECT_FALSE(clock.covers({6, 1, 33}));
  EXPECT_FALSE(clock.covers({6, 0, 65}));
  EXPECT_FALSE(Clock().covers({1, 0, 0}));
}

TEST(ClockTest, EntriesThatSayNothingLeaveItEmpty) {
  EXPECT_TRUE(clockOf({.time = 0}).isEmpty());
  EXPECT_TRUE(clockOf({.warp = 0, .lanes = 0, .time = 5}).isEmpty());
}

TEST(ClockTest, JoinKeepsTheLaterTimeOfEachLaneAndLeavesCopiesAlone) {
  Clock clock = clockOf({0, 0, 0b011, 9});
  const Clock copy = clock;
  clock.join(clockOf({0, 0, 0b110, 4}));
  EXPECT_TRUE(clock.covers({8, 0, 1}));
  EXPECT_TRUE(clock.covers({3, 0, 2}));
  EXPECT_FALSE(clock.covers({4, 0, 2}));
  EXPECT_FALSE(copy.covers({3, 0, 2}));
}

TEST(ClockTest, JoinThatAddsNothingSharesTheLargerClock) {
  const Clock block = clockOf({.time = 9});
  const Clock warp = clockOf({.warp = 3, .time = 9});
  Clock larger = block;
  larger.join(warp);
  EXPECT_TRUE(larger.isCopyOf(block));
  Clock smaller = warp;
  smaller.join(block);
  EXPECT_TRUE(smaller.isCopyOf(block));
}

TEST(ClockTest, IsExactUpToItsLimitAndForgetsNothingBeyond) {
  const auto eventOf = [](uint16_t thread) { return Epoch{thread + 1U, 0, thread}; };
  Clock clock;
  const auto learn = [&](uint16_t thread) {
    const Lanes lanes = Lanes::of(eventOf(thread));
    clock.join(clockOf({lanes.block, lanes.warp, lanes.mask, eventOf(thread).time + 1}));
  };
  constexpr uint16_t kLimit = Clock::kMostEntries;
  for (uint16_t thread = 0; thread < kLimit; ++thread)
    learn(thread);
  EXPECT_FALSE(clock.covers({2, 0, 0}));
  learn(kLimit);
  EXPECT_TRUE(clock.covers({2, 0, 0}));
  for (uint16_t thread = 0; thread <= kLimit; ++thread)
    EXPECT_TRUE(clock.covers(eventOf(thread))) << thread;
  EXPECT_FALSE(clock.covers(eventOf(kLimit + 1)));
  EXPECT_FALSE(clock.covers({1, 1, 0}));
}

TEST(ClockTest, AgreesWithOneTimeForEachThread) {
  constexpr uint16_t kBlocks = 3;
  constexpr uint16_t kWarps = 2;
  constexpr uint16_t kThreads = kWarps * Epoch::kLanes;
  struct Pair {
    Clock clock;
    std::array<uint32_t, kBlocks * kThreads> times{};
  };
  const auto eventOf = [](unsigned index, uint32_t time) {
    return Epoch{time, static_cast<uint16_t>(index / kThreads), static_cast<uint16_t>(index % kThreads)};
  };

  for (unsigned seed = 0; seed < 10; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](unsigned limit) { return static_cast<uint16_t>(random() % limit); };
    std::array<Pair, 4> pairs;
    for (unsigned step = 0; step < 100; ++step) {
      Clock::Entry entry{.block = below(kBlocks), .time = step / 4 + below(8)};
      if (below(8) != 0) {
        entry.warp = below(kWarps);
        entry.lanes = random();
      }
      Pair fresh{clockOf(entry)};
      for (unsigned index = 0; index < fresh.times.size(); ++index) {
        const Lanes own = Lanes::of(eventOf(index, 0));
        if (own.block == entry.block && (entry.warp == Clock::kAllWarps || entry.warp == own.warp) &&
            (own.mask & entry.lanes) != 0)
          fresh.times[index] = entry.time;
      }

      const Pair& from = below(3) == 0 ? pairs[below(pairs.size())] : fresh;
      Pair& to = pairs[below(pairs.size())];
      to.clock.join(from.clock);
      for (unsigned index = 0; index < to.times.size(); ++index) {
        const uint32_t time = to.times[index] = std::max(to.times[index], from.times[index]);
        ASSERT_FALSE(to.clock.covers(eventOf(index, time))) << "seed " << seed << ", step " << step;
        ASSERT_TRUE(time == 0 || to.clock.covers(eventOf(index, time - 1)))
            << "seed " << seed << ", step " << step;
      }
    }
  }
}

} // namespace
} // namespace cudalint
