#include "analysis/detect/OrderTracker.h"

namespace cudalint {

void OrderTracker::onBlockStart(const Block& block) {
  const Dim3& size = state().plan.cluster;
  const Dim3 cluster{block.place.x / size.x, block.place.y / size.y, block.place.z / size.z};
  order_.startBlock(state().plan.block.count(),
                    clusters_.try_emplace(cluster, clusters_.size()).first->second);
}

void OrderTracker::onWarpSync(const WarpSyncEvent& event) {
  if (state().program.syncPointOf(event.segment).op == Op::WarpBarrier)
    order_.syncWarp(lanesOf(event.lanes | event.partners | event.missing), state().warp->running());
}

void OrderTracker::onArrival(const ArrivalEvent& event) {
  if (event.step.op == Op::Barrier) checkRound(event);
  order_.arrive(event.channel, lanesOf(event.lanes),
                event.step.op != Op::ClusterArrive || event.step.variant != 0);
}

void OrderTracker::checkRound(const ArrivalEvent& event) {
  const unsigned lane = firstLane(event.lanes);
  const uint64_t id = state()[event.step.in[0]].values[lane];
  if (id >= kFirstHiddenBarrier || state().trace.hasForcedOrder) return;
  Rounds& rounds = rounds_[event.channel];
  const Epoch own{order_.tick(), static_cast<uint16_t>(state().block->index),
                  static_cast<uint16_t>(state().warp->index * kLanes + lane)};
  rounds.current.push_back({own, event.step.id});
  const auto* rival = llvm::find_if(rounds.last, [&](const Arrival& each) {
    return each.epoch.warp() != own.warp() && !order_.isOrdered(each.epoch, own);
  });
  if (rival == rounds.last.end() || !isNew(UINT32_MAX, event.step.id)) return;
  report(
      BarrierMismatch{.kind = BarrierMismatch::Kind::MetEarly,
                      .operation = event.step.id,
                      .thread = state().threadOf(*state().warp, lane),
                      .other = rival->operation,
                      .expected = state()[event.step.in[1]].values[lane],
                      .id = id,
                      .control = state().facts.countsPhasesByData ? DataControl::Open : DataControl::None});
}

void OrderTracker::onPhaseEnd(ChannelId channel) {
  order_.endPhase(channel);
  if (const auto rounds = rounds_.find(channel); rounds != rounds_.end())
    rounds->second.last = std::exchange(rounds->second.current, {});
}

void OrderTracker::onOrdering(const Step& step, LaneMask lanes) {
  const auto queue = static_cast<AsyncQueue>(step.variant);
  if (step.op == Op::CommitGroup) return flights_.commit(lanesOf(lanes), queue);
  if (step.op == Op::WaitGroup)
    return forEachValue(state()[step.in[0]], lanes, [&](uint64_t pending, LaneMask alike) {
      flights_.wait(lanesOf(alike), queue, pending);
    });
  const auto ordering = static_cast<llvm::AtomicOrdering>(step.immediate);
  const auto scope = static_cast<MemoryScope>(step.variant);
  if (llvm::isAcquireOrStronger(ordering)) order_.acquireFence(lanesOf(lanes), scope);
  if (llvm::isReleaseOrStronger(ordering)) order_.releaseFence(lanesOf(lanes), scope);
}

void OrderTracker::onTrack(ChannelId channel, LaneMask lanes, Completion completion) {
  flights_.track(lanesOf(lanes),
                 completion == Completion::Bytes ? AsyncQueue::BulkToBarrier : AsyncQueue::Copy, channel);
}

void OrderTracker::useFlag(AccessId id, const WordAccess& word, Epoch epoch, const Clock& released) {
  const KernelFacts& facts = state().facts;
  const AccessFacts& known = facts.accesses[id];
  const Access& access = state().kernel.accesses[id];
  const HappensBefore::Location location = locationOf(word);
  const bool writes = access.op != AccessOp::Load;
  if (facts.pollsMemory && writes) signals_.write(location, epoch, id);
  if (known.isPolled || known.strength == Strength::Flag) signals_.read(location, epoch, id);
  if (!facts.hasFence) return;
  if (access.op != AccessOp::Store && (access.isResultUsed || known.acquires))
    order_.read(location, epoch, access.scope, known.acquires);
  if (writes) order_.write(location, epoch, access.scope, access.op == AccessOp::Atomic, released);
}

} // namespace cudalint
