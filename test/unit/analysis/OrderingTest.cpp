#include "analysis/ordering/HappensBefore.h"

#include <gtest/gtest.h>

namespace cudalint {
namespace {

using enum HappensBefore::Order;

constexpr uint32_t kAll = ~0U;

/// Two blocks of three warps.
class OrderingTest : public testing::Test {
protected:
  OrderingTest() {
    order.startBlock(96);
    order.startBlock(96);
  }

  Epoch event(uint16_t thread, uint16_t block = 0) { return {order.tick(), block, thread}; }
  /// How a new event of that thread stands to an earlier one.
  HappensBefore::Order seenBy(Epoch earlier, uint16_t thread, uint16_t block = 0) {
    return order.orderOf(earlier, event(thread, block));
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
  order.syncBlock(0, {kAll, kAll, kAll}, true);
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
  order.syncBlock(0, {kAll, kAll, 0}, true);
  EXPECT_EQ(seenBy(last, 0), Synchronized);
}

TEST_F(OrderingTest, NamedBarrierTellsOnlyThoseThatMeet) {
  const Epoch write = event(0);
  order.syncBlock(0, {kAll, kAll, 0}, false);
  EXPECT_EQ(seenBy(write, 32), Synchronized);
  EXPECT_EQ(seenBy(write, 64), None);
  EXPECT_FALSE(order.isOverFor(0, write));
}

TEST_F(OrderingTest, WarpBarrierStaysInItsWarp) {
  const Epoch inside = event(3);
  const Epoch outside = event(35);
  order.syncWarp(0, 0, kAll, kAll);
  EXPECT_EQ(seenBy(inside, 31), Synchronized);
  EXPECT_EQ(seenBy(inside, 32), None);
  EXPECT_EQ(seenBy(outside, 31), None);
  EXPECT_EQ(seenBy(outside, 36), None);
}

TEST_F(OrderingTest, MaskedWarpBarriersAreTransitiveForwardsOnly) {
  const Epoch first = event(0);
  const Epoch third = event(2);
  order.syncWarp(0, 0, 0b011, kAll);
  EXPECT_EQ(seenBy(first, 1), Synchronized);
  EXPECT_EQ(seenBy(first, 2), None);
  order.syncWarp(0, 0, 0b110, kAll);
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
  const Epoch release = event(0);
  const Epoch late = event(0);
  order.acquire(event(5, 1), release.time, true);
  EXPECT_EQ(seenBy(data, 5, 1), Acquired);
  EXPECT_EQ(seenBy(late, 5, 1), None);
  EXPECT_EQ(seenBy(data, 6, 1), None);
}

TEST_F(OrderingTest, BarriersPassOnWhatWasAcquired) {
  const Epoch data = event(0);
  order.acquire(event(5, 1), data.time, true);
  order.syncWarp(1, 0, kAll, kAll);
  EXPECT_EQ(seenBy(data, 6, 1), Acquired);
  EXPECT_EQ(seenBy(data, 64, 1), None);
  order.syncBlock(1, {kAll, kAll, kAll}, true);
  EXPECT_EQ(seenBy(data, 64, 1), Acquired);
}

TEST_F(OrderingTest, AcquireThroughSharedMemorySaysNothingOfOtherBlocks) {
  const Epoch elsewhere = event(0, 1);
  const Epoch data = event(0);
  order.acquire(event(40), data.time, false);
  EXPECT_EQ(seenBy(data, 40), Synchronized);
  EXPECT_EQ(seenBy(elsewhere, 40), None);
}

} // namespace
} // namespace cudalint
