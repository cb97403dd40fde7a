// Small executions whose outcome the PTX ISA decides, in "Memory Consistency Model" and under bar,
// barrier.cluster, mbarrier, cp.async and wgmma. A read takes its value from the latest write before it.
#include "analysis/ordering/Flights.h"
#include "analysis/ordering/HappensBefore.h"

#include <gtest/gtest.h>

namespace cudalint {
namespace {

using enum AsyncQueue;
using enum MemoryScope;
using Channel = HappensBefore::Channel;
using Location = HappensBefore::Location;

struct Actor {
  uint16_t block = 0;
  uint16_t thread = 0;

  Lanes lanes() const { return Lanes::of({0, block, thread}); }
};

constexpr Actor kWriter{0, 0};
/// In the writer's warp, block and cluster.
constexpr Actor kLane{0, 1};
constexpr Actor kPeer{0, 40};
constexpr Actor kNear{1, 0};
/// In one block of another cluster.
constexpr Actor kFar{2, 0};
constexpr Actor kFarPeer{2, 40};

constexpr uint32_t kAll = ~0U;
constexpr Location kFlag = 4;
constexpr Location kOtherFlag = 8;
constexpr Channel kBarrier = 0;
constexpr Channel kOtherBarrier = 1;

class LitmusTest : public testing::Test {
protected:
  LitmusTest() {
    for (const unsigned cluster : {0, 0, 1})
      order.startBlock(64, cluster);
  }

  Epoch access(Actor who) { return {order.tick(), who.block, who.thread}; }
  bool sees(Actor who, Epoch event) { return order.isOrdered(event, access(who)); }
  bool seesDone(Actor who, Epoch issued, AsyncQueue queue = Copy) {
    return flights.isOrdered(issued, queue, access(who));
  }

  /// `fence.acq_rel`.
  void fence(Actor who, MemoryScope scope = Device) {
    order.acquireFence(who.lanes(), scope);
    order.releaseFence(who.lanes(), scope);
  }

  /// `st.relaxed`, `ld.relaxed` and `atom.relaxed`.
  void store(Actor who, MemoryScope scope = Device, Location flag = kFlag) {
    order.write(flag, access(who), scope, false);
  }
  void load(Actor who, MemoryScope scope = Device, Location flag = kFlag) {
    order.read(flag, access(who), scope);
  }
  void update(Actor who) {
    const Epoch event = access(who);
    order.read(kFlag, event, Device);
    order.write(kFlag, event, Device, true);
  }

  void storeRelease(Actor who, MemoryScope scope = Device, Location flag = kFlag) {
    const Clock known = order.knownTo(who.lanes());
    order.write(flag, access(who), scope, false, known);
  }
  void loadAcquire(Actor who, MemoryScope scope = Device, Location flag = kFlag) {
    order.read(flag, access(who), scope, true);
  }

  struct Scopes {
    MemoryScope release;
    MemoryScope store;
    MemoryScope load;
    MemoryScope acquire;
  };
  /// The writer fences and stores; the reader loads and fences.
  void passMessage(Actor reader, Scopes scopes) {
    fence(kWriter, scopes.release);
    store(kWriter, scopes.store);
    load(reader, scopes.load);
    fence(reader, scopes.acquire);
  }

  void arrive(Actor who) { order.arrive(kBarrier, who.lanes()); }
  void arriveRelaxed(Actor who) { order.arrive(kBarrier, who.lanes(), false); }
  void completeAndWait(Actor who, Channel barrier = kBarrier) {
    order.endPhase(barrier);
    order.pass(barrier, who.lanes());
  }

  void commit(Actor who, AsyncQueue queue = Copy) { flights.commit(who.lanes(), queue); }
  void wait(Actor who, unsigned pending, AsyncQueue queue = Copy) {
    flights.wait(who.lanes(), queue, pending);
  }
  /// Returns the ticket.
  unsigned track(Actor who, AsyncQueue queue, Channel barrier = kBarrier) {
    flights.track(who.lanes(), queue, barrier);
    return tickets++;
  }

  HappensBefore order;
  Flights flights{order};
  unsigned tickets = 0;
};

// Message passing

TEST_F(LitmusTest, FencesOnBothSidesOfAFlagSynchronize) {
  const Epoch data = access(kWriter);
  passMessage(kFar, {.release = Device, .store = Device, .load = Device, .acquire = Device});
  EXPECT_TRUE(sees(kFar, data));
}

TEST_F(LitmusTest, FlagWithoutFencesOrdersNothing) {
  const Epoch data = access(kWriter);
  store(kWriter);
  load(kFar);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, WriterNeedsAFence) {
  const Epoch data = access(kWriter);
  store(kWriter);
  load(kFar);
  fence(kFar);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, ReaderNeedsAFence) {
  const Epoch data = access(kWriter);
  fence(kWriter);
  store(kWriter);
  load(kFar);
  EXPECT_EQ(order.orderOf(data, access(kFar)), HappensBefore::Order::Observed);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, FenceBeforeTheDataDoesNotReleaseIt) {
  fence(kWriter);
  const Epoch data = access(kWriter);
  store(kWriter);
  load(kFar);
  fence(kFar);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, FenceAfterTheFlagDoesNotRelease) {
  const Epoch data = access(kWriter);
  store(kWriter);
  fence(kWriter);
  load(kFar);
  fence(kFar);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, FenceBeforeTheReadDoesNotAcquire) {
  const Epoch data = access(kWriter);
  fence(kWriter);
  store(kWriter);
  fence(kFar);
  load(kFar);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, FencesWithoutAFlagOrderNothing) {
  const Epoch data = access(kWriter);
  fence(kWriter);
  fence(kFar);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, ReadThatMissesTheWriteAcquiresNothing) {
  const Epoch data = access(kWriter);
  fence(kWriter);
  load(kFar);
  store(kWriter);
  fence(kFar);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, ReadOfAnotherLocationAcquiresNothing) {
  const Epoch data = access(kWriter);
  fence(kWriter);
  store(kWriter);
  load(kFar, Device, kOtherFlag);
  fence(kFar);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, OneFenceReleasesThroughEveryLaterFlag) {
  const Epoch data = access(kWriter);
  fence(kWriter);
  store(kWriter);
  store(kWriter, Device, kOtherFlag);
  load(kFar, Device, kOtherFlag);
  fence(kFar);
  EXPECT_TRUE(sees(kFar, data));
}

TEST_F(LitmusTest, FenceDoesNotReleaseTheWritesOfOtherThreads) {
  const Epoch data = access(kPeer);
  const Epoch lane = access(kLane);
  fence(kWriter);
  store(kWriter);
  load(kFar);
  fence(kFar);
  EXPECT_FALSE(sees(kFar, data));
  EXPECT_FALSE(sees(kFar, lane));
}

TEST_F(LitmusTest, FenceDoesNotAcquireForOtherThreads) {
  const Epoch data = access(kWriter);
  fence(kWriter);
  store(kWriter);
  load(kFar);
  fence(kFar);
  fence(kFarPeer);
  EXPECT_FALSE(sees(kFarPeer, data));
}

TEST_F(LitmusTest, AcquireFenceDoesNotRelease) {
  const Epoch data = access(kWriter);
  order.acquireFence(kWriter.lanes(), Device);
  store(kWriter);
  loadAcquire(kFar);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, ReleaseFenceDoesNotAcquire) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  load(kFar);
  order.releaseFence(kFar.lanes(), Device);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, SynchronizationHasOneDirection) {
  const Epoch data = access(kFar);
  storeRelease(kWriter);
  loadAcquire(kFar);
  fence(kWriter);
  EXPECT_FALSE(sees(kWriter, data));
}

// Scopes

TEST_F(LitmusTest, BlockScopeSpansABlock) {
  const Epoch data = access(kWriter);
  passMessage(kPeer, {.release = Block, .store = Block, .load = Block, .acquire = Block});
  EXPECT_TRUE(sees(kPeer, data));
}

TEST_F(LitmusTest, BlockScopeDoesNotSpanACluster) {
  const Epoch data = access(kWriter);
  passMessage(kNear, {.release = Block, .store = Block, .load = Block, .acquire = Block});
  EXPECT_FALSE(sees(kNear, data));
}

TEST_F(LitmusTest, ClusterScopeSpansACluster) {
  const Epoch data = access(kWriter);
  passMessage(kNear, {.release = Cluster, .store = Cluster, .load = Cluster, .acquire = Cluster});
  EXPECT_TRUE(sees(kNear, data));
}

TEST_F(LitmusTest, ClusterScopeDoesNotSpanTheDevice) {
  const Epoch data = access(kWriter);
  passMessage(kFar, {.release = Cluster, .store = Cluster, .load = Cluster, .acquire = Cluster});
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, ThreadScopeSpansNoOtherThread) {
  const Epoch data = access(kWriter);
  passMessage(kLane, {.release = Thread, .store = Thread, .load = Thread, .acquire = Thread});
  EXPECT_FALSE(sees(kLane, data));
}

TEST_F(LitmusTest, ScopesMayDifferIfEachSpansBothThreads) {
  const Epoch data = access(kWriter);
  passMessage(kPeer, {.release = Device, .store = Block, .load = Cluster, .acquire = Block});
  EXPECT_TRUE(sees(kPeer, data));
}

TEST_F(LitmusTest, WritersFenceMustSpanTheOtherBlock) {
  const Epoch data = access(kWriter);
  passMessage(kNear, {.release = Block, .store = Device, .load = Device, .acquire = Device});
  EXPECT_FALSE(sees(kNear, data));
}

TEST_F(LitmusTest, WritersFenceMustSpanTheOtherCluster) {
  const Epoch data = access(kWriter);
  passMessage(kFar, {.release = Cluster, .store = Device, .load = Device, .acquire = Device});
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, FlagsStoreMustSpanTheOtherBlock) {
  const Epoch data = access(kWriter);
  passMessage(kNear, {.release = Device, .store = Block, .load = Device, .acquire = Device});
  EXPECT_FALSE(sees(kNear, data));
}

TEST_F(LitmusTest, FlagsStoreMustSpanTheOtherCluster) {
  const Epoch data = access(kWriter);
  passMessage(kFar, {.release = Device, .store = Cluster, .load = Device, .acquire = Device});
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, FlagsLoadMustSpanTheOtherBlock) {
  const Epoch data = access(kWriter);
  passMessage(kNear, {.release = Device, .store = Device, .load = Block, .acquire = Device});
  EXPECT_FALSE(sees(kNear, data));
}

TEST_F(LitmusTest, FlagsLoadMustSpanTheOtherCluster) {
  const Epoch data = access(kWriter);
  passMessage(kFar, {.release = Device, .store = Device, .load = Cluster, .acquire = Device});
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, ReadersFenceMustSpanTheOtherBlock) {
  const Epoch data = access(kWriter);
  passMessage(kNear, {.release = Device, .store = Device, .load = Device, .acquire = Block});
  EXPECT_FALSE(sees(kNear, data));
}

TEST_F(LitmusTest, ReadersFenceMustSpanTheOtherCluster) {
  const Epoch data = access(kWriter);
  passMessage(kFar, {.release = Device, .store = Device, .load = Device, .acquire = Cluster});
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, NarrowFenceDoesNotExtendAnEarlierWideOne) {
  const Epoch early = access(kWriter);
  fence(kWriter);
  const Epoch data = access(kWriter);
  fence(kWriter, Block);
  store(kWriter);
  loadAcquire(kFar);
  loadAcquire(kPeer);
  EXPECT_TRUE(sees(kFar, early));
  EXPECT_FALSE(sees(kFar, data));
  EXPECT_TRUE(sees(kPeer, data));
}

TEST_F(LitmusTest, WideFenceAcquiresWhatANarrowOneLeft) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  load(kFar);
  fence(kFar, Block);
  fence(kFar);
  EXPECT_TRUE(sees(kFar, data));
}

// Accesses with an order of their own

TEST_F(LitmusTest, ReleaseStoreSynchronizesWithAcquireLoad) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  const Epoch late = access(kWriter);
  loadAcquire(kFar);
  EXPECT_TRUE(sees(kFar, data));
  EXPECT_FALSE(sees(kFar, late));
}

TEST_F(LitmusTest, ReleaseStoreSynchronizesWithLoadAndFence) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  load(kFar);
  fence(kFar);
  EXPECT_TRUE(sees(kFar, data));
}

TEST_F(LitmusTest, FenceAndStoreSynchronizeWithAcquireLoad) {
  const Epoch data = access(kWriter);
  fence(kWriter);
  store(kWriter);
  loadAcquire(kFar);
  EXPECT_TRUE(sees(kFar, data));
}

TEST_F(LitmusTest, ReleaseStoreIsNoFenceForAnotherFlag) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  store(kWriter, Device, kOtherFlag);
  loadAcquire(kFar, Device, kOtherFlag);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, AcquireLoadIsNoFenceForAnotherFlag) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  load(kFar);
  loadAcquire(kFar, Device, kOtherFlag);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, ReleaseStoreReachesOnlyItsScope) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter, Block);
  loadAcquire(kPeer);
  loadAcquire(kNear);
  EXPECT_TRUE(sees(kPeer, data));
  EXPECT_FALSE(sees(kNear, data));
}

// Release sequences

TEST_F(LitmusTest, ReleasePassesThroughTheUpdatesOfOthers) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  update(kNear);
  update(kPeer);
  loadAcquire(kFar);
  EXPECT_TRUE(sees(kFar, data));
  EXPECT_FALSE(sees(kNear, data));
}

TEST_F(LitmusTest, StoreOfAnotherThreadEndsARelease) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  store(kNear);
  loadAcquire(kFar);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, ReleaseStoreOfAnotherThreadReplacesARelease) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  const Epoch other = access(kNear);
  storeRelease(kNear);
  loadAcquire(kFar);
  EXPECT_FALSE(sees(kFar, data));
  EXPECT_TRUE(sees(kFar, other));
}

TEST_F(LitmusTest, LaterStoreOfTheSameThreadCarriesItsRelease) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  const Epoch late = access(kWriter);
  store(kWriter);
  loadAcquire(kFar);
  EXPECT_TRUE(sees(kFar, data));
  EXPECT_FALSE(sees(kFar, late));
}

TEST_F(LitmusTest, CounterGathersTheReleaseOfEachFencedUpdate) {
  const Epoch data = access(kWriter);
  const Epoch unfenced = access(kPeer);
  const Epoch fenced = access(kNear);
  fence(kWriter);
  update(kWriter);
  update(kPeer);
  fence(kNear);
  update(kNear);
  update(kFar);
  fence(kFar);
  EXPECT_TRUE(sees(kFar, data));
  EXPECT_TRUE(sees(kFar, fenced));
  EXPECT_FALSE(sees(kFar, unfenced));
}

// Cumulativity

TEST_F(LitmusTest, ReleaseCoversWhatABarrierOrderedBeforeIt) {
  const Epoch data = access(kPeer);
  order.syncBlock(0);
  const Epoch late = access(kPeer);
  fence(kWriter);
  store(kWriter);
  loadAcquire(kFar);
  EXPECT_TRUE(sees(kFar, data));
  EXPECT_FALSE(sees(kFar, late));
}

TEST_F(LitmusTest, ReleaseCoversWhatAWarpBarrierOrderedBeforeIt) {
  const Epoch data = access(kLane);
  const Epoch other = access(kPeer);
  order.syncWarp({0, 0, kAll}, kAll);
  storeRelease(kWriter);
  loadAcquire(kFar);
  EXPECT_TRUE(sees(kFar, data));
  EXPECT_FALSE(sees(kFar, other));
}

TEST_F(LitmusTest, FenceBeforeABarrierDoesNotReleaseWhatTheBarrierOrders) {
  const Epoch data = access(kPeer);
  fence(kWriter);
  order.syncBlock(0);
  store(kWriter);
  loadAcquire(kFar);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, BarrierIsNoFenceForOtherBlocks) {
  const Epoch data = access(kWriter);
  order.syncBlock(0);
  store(kWriter);
  loadAcquire(kFar);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, BarrierAfterAnAcquireSpreadsIt) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  loadAcquire(kFar);
  order.syncBlock(kFar.block);
  EXPECT_TRUE(sees(kFarPeer, data));
}

TEST_F(LitmusTest, BarrierBeforeAnAcquireDoesNotSpreadIt) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  order.syncBlock(kFar.block);
  loadAcquire(kFar);
  EXPECT_FALSE(sees(kFarPeer, data));
}

TEST_F(LitmusTest, BarrierDoesNotAcquireFromOtherBlocks) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  load(kFar);
  order.syncBlock(kFar.block);
  EXPECT_FALSE(sees(kFarPeer, data));
}

TEST_F(LitmusTest, WrcOrdersAWriteThatTheMiddleThreadObserved) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  load(kNear);
  fence(kNear);
  store(kNear, Device, kOtherFlag);
  load(kFar, Device, kOtherFlag);
  fence(kFar);
  EXPECT_TRUE(sees(kFar, data));
}

TEST_F(LitmusTest, WrcNeedsTheMiddleThreadsFence) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  load(kNear);
  store(kNear, Device, kOtherFlag);
  loadAcquire(kFar, Device, kOtherFlag);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, Isa2JoinsANarrowStepAndAWideOne) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter, Block);
  loadAcquire(kPeer, Block);
  storeRelease(kPeer, Device, kOtherFlag);
  loadAcquire(kFar, Device, kOtherFlag);
  EXPECT_TRUE(sees(kFar, data));
}

TEST_F(LitmusTest, Isa2JoinsAWideStepAndANarrowOne) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  loadAcquire(kFar);
  storeRelease(kFar, Block, kOtherFlag);
  loadAcquire(kFarPeer, Block, kOtherFlag);
  EXPECT_TRUE(sees(kFarPeer, data));
}

TEST_F(LitmusTest, Isa2NeedsTheMiddleThreadToAcquire) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  load(kNear);
  storeRelease(kNear, Device, kOtherFlag);
  loadAcquire(kFar, Device, kOtherFlag);
  EXPECT_FALSE(sees(kFar, data));
}

TEST_F(LitmusTest, Isa2NeedsTheAcquireBeforeTheRelease) {
  const Epoch data = access(kWriter);
  storeRelease(kWriter);
  storeRelease(kNear, Device, kOtherFlag);
  loadAcquire(kNear);
  loadAcquire(kFar, Device, kOtherFlag);
  EXPECT_FALSE(sees(kFar, data));
}

// Locks

TEST_F(LitmusTest, FencedLockOrdersAllEarlierHolders) {
  update(kWriter);
  fence(kWriter);
  const Epoch data = access(kWriter);
  fence(kWriter);
  store(kWriter);
  update(kNear);
  fence(kNear);
  fence(kNear);
  store(kNear);
  update(kFar);
  fence(kFar);
  EXPECT_TRUE(sees(kNear, data));
  EXPECT_TRUE(sees(kFar, data));
}

TEST_F(LitmusTest, FailedAttemptsDoNotBreakALock) {
  update(kWriter);
  const Epoch data = access(kWriter);
  fence(kWriter);
  update(kNear);
  store(kWriter);
  update(kFar);
  update(kNear);
  fence(kFar);
  EXPECT_TRUE(sees(kFar, data));
}

TEST_F(LitmusTest, UnlockNeedsAFenceOfItsOwn) {
  update(kWriter);
  fence(kWriter);
  const Epoch data = access(kWriter);
  store(kWriter);
  update(kFar);
  fence(kFar);
  EXPECT_FALSE(sees(kFar, data));
}

// Barriers whose arrival and wait are apart

TEST_F(LitmusTest, WaitSeesWhatCameBeforeTheArrival) {
  const Epoch data = access(kWriter);
  arrive(kWriter);
  const Epoch late = access(kWriter);
  completeAndWait(kPeer);
  EXPECT_TRUE(sees(kPeer, data));
  EXPECT_FALSE(sees(kPeer, late));
}

TEST_F(LitmusTest, ArrivalLearnsNothing) {
  const Epoch data = access(kWriter);
  arrive(kWriter);
  arrive(kPeer);
  order.endPhase(kBarrier);
  EXPECT_FALSE(sees(kPeer, data));
}

TEST_F(LitmusTest, WaitPublishesNothing) {
  const Epoch data = access(kWriter);
  arrive(kLane);
  completeAndWait(kWriter);
  order.pass(kBarrier, kPeer.lanes());
  EXPECT_FALSE(sees(kPeer, data));
}

TEST_F(LitmusTest, WaitForAnEndedPhaseDoesNotSeeTheNext) {
  const Epoch data = access(kWriter);
  arrive(kWriter);
  order.endPhase(kBarrier);
  const Epoch next = access(kWriter);
  arrive(kWriter);
  order.pass(kBarrier, kPeer.lanes());
  EXPECT_TRUE(sees(kPeer, data));
  EXPECT_FALSE(sees(kPeer, next));
}

TEST_F(LitmusTest, WaitAtAnotherBarrierSeesNothing) {
  const Epoch data = access(kWriter);
  arrive(kWriter);
  order.endPhase(kBarrier);
  completeAndWait(kPeer, kOtherBarrier);
  EXPECT_FALSE(sees(kPeer, data));
}

TEST_F(LitmusTest, BarriersChain) {
  const Epoch data = access(kWriter);
  arrive(kWriter);
  completeAndWait(kPeer);
  order.arrive(kOtherBarrier, kPeer.lanes());
  completeAndWait(kNear, kOtherBarrier);
  EXPECT_TRUE(sees(kNear, data));
}

TEST_F(LitmusTest, RelaxedClusterArrivalReleasesNothing) {
  const Epoch data = access(kWriter);
  arriveRelaxed(kWriter);
  completeAndWait(kNear);
  EXPECT_FALSE(sees(kNear, data));
}

TEST_F(LitmusTest, ClusterFenceBeforeARelaxedArrivalReleases) {
  const Epoch data = access(kWriter);
  fence(kWriter, Cluster);
  const Epoch late = access(kWriter);
  arriveRelaxed(kWriter);
  completeAndWait(kNear);
  EXPECT_TRUE(sees(kNear, data));
  EXPECT_FALSE(sees(kNear, late));
}

TEST_F(LitmusTest, BlockFenceBeforeARelaxedArrivalDoesNotSpanTheCluster) {
  const Epoch data = access(kWriter);
  fence(kWriter, Block);
  arriveRelaxed(kWriter);
  completeAndWait(kNear);
  EXPECT_FALSE(sees(kNear, data));
}

// Asynchronous groups

TEST_F(LitmusTest, CopyIsNotInItsThreadsProgramOrder) {
  const Epoch copy = access(kWriter);
  commit(kWriter);
  EXPECT_FALSE(seesDone(kWriter, copy));
}

TEST_F(LitmusTest, WaitForNoPendingGroupCompletesTheCopy) {
  const Epoch copy = access(kWriter);
  commit(kWriter);
  wait(kWriter, 0);
  EXPECT_TRUE(seesDone(kWriter, copy));
}

TEST_F(LitmusTest, WaitIgnoresACopyThatIsNotCommitted) {
  commit(kWriter);
  const Epoch copy = access(kWriter);
  wait(kWriter, 0);
  commit(kWriter);
  EXPECT_FALSE(seesDone(kWriter, copy));
}

TEST_F(LitmusTest, WaitLeavesTheLatestGroupsPending) {
  const Epoch first = access(kWriter);
  commit(kWriter);
  const Epoch second = access(kWriter);
  commit(kWriter);
  wait(kWriter, 2);
  EXPECT_FALSE(seesDone(kWriter, first));
  wait(kWriter, 1);
  EXPECT_TRUE(seesDone(kWriter, first));
  EXPECT_FALSE(seesDone(kWriter, second));
}

TEST_F(LitmusTest, EmptyGroupsCount) {
  const Epoch copy = access(kWriter);
  commit(kWriter);
  commit(kWriter);
  wait(kWriter, 1);
  EXPECT_TRUE(seesDone(kWriter, copy));
}

TEST_F(LitmusTest, LaxWaitDoesNotUndoAStrictOne) {
  const Epoch copy = access(kWriter);
  commit(kWriter);
  wait(kWriter, 0);
  wait(kWriter, 3);
  EXPECT_TRUE(seesDone(kWriter, copy));
}

TEST_F(LitmusTest, WaitCoversOnlyItsOwnThreadsCopies) {
  const Epoch copy = access(kWriter);
  flights.commit({0, 0, kAll}, Copy);
  wait(kLane, 0);
  EXPECT_FALSE(seesDone(kLane, copy));
  wait(kWriter, 0);
  EXPECT_FALSE(seesDone(kLane, copy));
}

TEST_F(LitmusTest, BarrierAfterTheWaitPublishesTheCopy) {
  const Epoch copy = access(kWriter);
  commit(kWriter);
  wait(kWriter, 0);
  order.syncBlock(0);
  EXPECT_TRUE(seesDone(kPeer, copy));
}

TEST_F(LitmusTest, BarrierBeforeTheWaitDoesNotPublishTheCopy) {
  const Epoch copy = access(kWriter);
  commit(kWriter);
  order.syncBlock(0);
  wait(kWriter, 0);
  EXPECT_FALSE(seesDone(kPeer, copy));
}

TEST_F(LitmusTest, FenceDoesNotCompleteACopy) {
  const Epoch copy = access(kWriter);
  commit(kWriter);
  fence(kWriter);
  store(kWriter);
  loadAcquire(kPeer);
  EXPECT_FALSE(seesDone(kPeer, copy));
}

TEST_F(LitmusTest, ReleaseAfterTheWaitPublishesTheCopy) {
  const Epoch copy = access(kWriter);
  commit(kWriter);
  wait(kWriter, 0);
  storeRelease(kWriter);
  loadAcquire(kPeer);
  EXPECT_TRUE(seesDone(kPeer, copy));
}

TEST_F(LitmusTest, CopyGroupsAndWgmmaGroupsAreApart) {
  const Epoch copy = access(kWriter);
  const Epoch product = access(kWriter);
  commit(kWriter);
  commit(kWriter, Matrix);
  wait(kWriter, 0, Matrix);
  EXPECT_FALSE(seesDone(kWriter, copy));
  EXPECT_TRUE(seesDone(kWriter, product, Matrix));
}

TEST_F(LitmusTest, BulkWaitForReadsFreesOnlyTheSource) {
  const Epoch copy = access(kWriter);
  commit(kWriter, BulkRead);
  commit(kWriter, BulkWrite);
  wait(kWriter, 0, BulkRead);
  EXPECT_TRUE(seesDone(kWriter, copy, BulkRead));
  EXPECT_FALSE(seesDone(kWriter, copy, BulkWrite));
}

// Copies that an mbarrier tracks

TEST_F(LitmusTest, WaitAtTheMbarrierCompletesABulkCopy) {
  const Epoch copy = access(kWriter);
  flights.deliver(track(kWriter, BulkToBarrier));
  completeAndWait(kPeer);
  EXPECT_TRUE(seesDone(kPeer, copy, BulkToBarrier));
  EXPECT_FALSE(seesDone(kWriter, copy, BulkToBarrier));
}

TEST_F(LitmusTest, WaitForThePhaseBeforeDoesNotCompleteTheCopy) {
  order.endPhase(kBarrier);
  const Epoch copy = access(kWriter);
  flights.deliver(track(kWriter, BulkToBarrier));
  order.pass(kBarrier, kPeer.lanes());
  EXPECT_FALSE(seesDone(kPeer, copy, BulkToBarrier));
}

TEST_F(LitmusTest, PhaseThatEndsBeforeTheCopyDoesNotCompleteIt) {
  const Epoch copy = access(kWriter);
  const unsigned ticket = track(kWriter, BulkToBarrier);
  arrive(kWriter);
  completeAndWait(kPeer);
  flights.deliver(ticket);
  EXPECT_FALSE(seesDone(kPeer, copy, BulkToBarrier));
}

TEST_F(LitmusTest, BulkCopyReportsOnlyToItsOwnMbarrier) {
  const Epoch copy = access(kWriter);
  flights.deliver(track(kWriter, BulkToBarrier));
  const Epoch next = access(kWriter);
  flights.deliver(track(kWriter, BulkToBarrier, kOtherBarrier));
  completeAndWait(kPeer, kOtherBarrier);
  EXPECT_FALSE(seesDone(kPeer, copy, BulkToBarrier));
  EXPECT_TRUE(seesDone(kPeer, next, BulkToBarrier));
}

TEST_F(LitmusTest, BlockBarrierDoesNotCompleteABulkCopy) {
  const Epoch copy = access(kWriter);
  flights.deliver(track(kWriter, BulkToBarrier));
  order.endPhase(kBarrier);
  order.syncBlock(0);
  EXPECT_FALSE(seesDone(kPeer, copy, BulkToBarrier));
}

TEST_F(LitmusTest, BlockBarrierPublishesABulkCopyThatOneThreadWaitedFor) {
  const Epoch copy = access(kWriter);
  flights.deliver(track(kWriter, BulkToBarrier));
  completeAndWait(kWriter);
  order.syncBlock(0);
  EXPECT_TRUE(seesDone(kPeer, copy, BulkToBarrier));
}

TEST_F(LitmusTest, AsyncArrivalTracksAllEarlierCopiesOfItsThreadAndNoOthers) {
  const Epoch copy = access(kWriter);
  flights.deliver(track(kWriter, Copy, kOtherBarrier));
  const Epoch foreign = access(kLane);
  const unsigned ticket = track(kWriter, Copy);
  const Epoch late = access(kWriter);
  flights.deliver(ticket);
  completeAndWait(kPeer);
  EXPECT_TRUE(seesDone(kPeer, copy));
  EXPECT_FALSE(seesDone(kPeer, foreign));
  EXPECT_FALSE(seesDone(kPeer, late));
}

TEST_F(LitmusTest, PlainArrivalDoesNotTrackACopy) {
  const Epoch copy = access(kWriter);
  commit(kWriter);
  arrive(kWriter);
  completeAndWait(kPeer);
  EXPECT_FALSE(seesDone(kPeer, copy));
}

} // namespace
} // namespace cudalint
