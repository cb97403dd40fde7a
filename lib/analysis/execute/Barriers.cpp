#include "analysis/execute/Barriers.h"

namespace cudalint {

using Kind = BarrierMismatch::Kind;
using Reason = Wait::Reason;

BarrierMismatch Barriers::mismatchAt(Kind kind, SegmentId id, LaneMask lanes) const {
  const Step& step = state_.program.syncPointOf(id);
  BarrierMismatch mismatch{kind, step.id, state_.threadOf(*state_.warp, firstLane(lanes))};
  if (step.op == Op::Barrier) mismatch.id = state_[step.in[0]].values[firstLane(lanes)];
  return mismatch;
}

void Barriers::arrive(SegmentId id, LaneMask lanes, uint64_t barrier) {
  const uint64_t expected = state_[state_.program.syncPointOf(id).in[1]].values[firstLane(lanes)];
  if (expected != 0) return arriveWithCount(id, lanes, barrier, expected);
  state_.warp->waits.push_back({Reason::Barrier, id, lanes, barrier});
}

void Barriers::arriveWithCount(SegmentId id, LaneMask lanes, uint64_t barrier, uint64_t expected) {
  const Step& step = state_.program.syncPointOf(id);
  const auto [entry, isNew] = named_.try_emplace({state_.block->index, barrier});
  Named& named = entry->second;
  if (isNew) named.channel = state_.channels++;
  Round& round = named.round;
  if (round.expected == 0) round = {.expected = expected, .first = step.id};
  if (expected % kLanes != 0 || expected != round.expected) {
    BarrierMismatch mismatch =
        mismatchAt(expected % kLanes != 0 ? Kind::PartialWarp : Kind::DifferentCounts, id, lanes);
    std::tie(mismatch.other, mismatch.expected, mismatch.actual) =
        std::tuple{round.first, round.expected, expected};
    state_.failToMeet(mismatch);
  }
  state_.announce(&Observer::onArrival, ArrivalEvent{named.channel, lanes, step});
  Warp& warp = *state_.warp;
  if (state_[step.in[2]].values[firstLane(lanes)] != 0) {
    warp.waits.push_back({Reason::NamedBarrier, id, lanes, barrier});
    round.hasWaiter = true;
  } else {
    warp.makeReady({id, lanes, true});
  }
  round.uncountedLanes[warp.index] |= lanes;
  const bool hasWaiter = round.hasWaiter;
  if (!countWarp(barrier, named, warp) || hasWaiter || state_.trace.hasForcedOrder) return;
  BarrierMismatch mismatch = mismatchAt(Kind::NoWaiter, id, lanes);
  mismatch.expected = expected;
  state_.announce(&Observer::onMismatch, mismatch);
}

/// Returns whether that ends the round.
bool Barriers::countWarp(uint64_t barrier, Named& named, const Warp& warp) {
  Round& round = named.round;
  LaneMask& lanes = round.uncountedLanes[warp.index];
  if (lanes == 0 || (warp.running() & ~lanes) != 0) return false;
  lanes = 0;
  round.countedWarps |= uint32_t{1} << warp.index;
  round.arrived += kLanes;
  if (round.arrived < round.expected) return false;
  state_.announce(&Observer::onPhaseEnd, named.channel);
  release(Reason::NamedBarrier, barrier, round.countedWarps, named.channel);
  round = {.uncountedLanes = round.uncountedLanes};
  return true;
}

void Barriers::release(Reason reason, uint64_t barrier, uint32_t warps, std::optional<ChannelId> channel) {
  const auto waitsHere = [&](const Wait& wait) { return wait.reason == reason && wait.key == barrier; };
  const auto forEachWarp = [&](llvm::function_ref<void(Warp&)> visit) {
    forEachLane(warps, [&](unsigned index) {
      Warp& warp = state_.block->warps[index];
      state_.actAs(*state_.block, warp, [&] { visit(warp); });
    });
  };
  uint64_t votes = 0;
  bool restsOnData = false;
  forEachWarp([&](Warp& warp) {
    for (const Wait& wait : llvm::make_filter_range(warp.waits, waitsHere)) {
      const Register& vote = state_[state_.program.syncPointOf(wait.segment).in[3]];
      votes += std::popcount(vote.trueLanes() & wait.lanes);
      restsOnData |= (vote.tainted & wait.lanes) != 0;
    }
  });
  forEachWarp([&](Warp& warp) {
    llvm::erase_if(warp.waits, [&](const Wait& wait) {
      if (!waitsHere(wait)) return false;
      if (channel) state_.announce(&Observer::onPass, *channel, wait.lanes);
      Register& out = state_[state_.program.syncPointOf(wait.segment).out];
      out.setMarks(wait.lanes, restsOnData ? kAllLanes : 0);
      fillLanes(out, wait.lanes, [&](unsigned) { return votes; });
      warp.makeReady({wait.segment, wait.lanes, true});
      return true;
    });
  });
}

bool Barriers::releaseInBlock() {
  Block& block = *state_.block;
  // The lanes that a warp was still waiting for may have left.
  bool hasReleased = false;
  for (auto entry = named_.lower_bound({block.index, 0});
       entry != named_.end() && entry->first.first == block.index; ++entry)
    for (const Warp& warp : block.warps)
      hasReleased |= countWarp(entry->first.second, entry->second, warp);
  if (hasReleased) return true;

  const auto waiting = llvm::find_if(block.warps, [](const Warp& warp) { return !warp.waits.empty(); });
  if (waiting == block.warps.end()) return false;
  const uint64_t id = waiting->waits.front().key;
  const auto waitsHere = [&](const Wait& wait) { return wait.reason == Reason::Barrier && wait.key == id; };
  if (llvm::any_of(block.warps,
                   [&](const Warp& warp) { return warp.lanesWhere(waitsHere) != warp.running(); }))
    return false;
  state_.announce(&Observer::onBarrier, id);
  for (Warp& warp : block.warps)
    warp.exitedSinceBarrier = 0;
  release(Reason::Barrier, id, llvm::maskTrailingOnes<uint32_t>(block.warps.size()), std::nullopt);
  return true;
}

Barriers::OfCluster& Barriers::ofCluster() {
  const auto [entry, isNew] = clusters_.try_emplace(state_.block->cluster);
  if (isNew) entry->second.channel = state_.channels++;
  return entry->second;
}

void Barriers::arriveInCluster(const Step& step, LaneMask lanes) {
  OfCluster& barrier = ofCluster();
  state_.announce(&Observer::onArrival, ArrivalEvent{barrier.channel, lanes, step});
  barrier.arrived[{state_.block->rank, state_.warp->index}] |= lanes;
  barrier.free[{state_.block->rank, state_.warp->index}] &= ~lanes;
}

void Barriers::waitInCluster(SegmentId id, LaneMask lanes) {
  OfCluster& barrier = ofCluster();
  LaneMask& free = barrier.free[{state_.block->rank, state_.warp->index}];
  if ((lanes & ~free) != 0) return state_.warp->waits.push_back({Reason::ClusterBarrier, id, lanes});
  free &= ~lanes;
  state_.announce(&Observer::onPass, barrier.channel, lanes);
  state_.warp->makeReady({id, lanes, true});
}

bool Barriers::releaseInCluster() {
  if (!state_.facts.usesCluster) return false;
  OfCluster& barrier = ofCluster();
  if (llvm::all_of(llvm::make_second_range(barrier.arrived), std::logical_not())) return false;
  for (const Block& block : state_.cluster())
    for (const Warp& warp : block.warps)
      if ((warp.running() & ~barrier.arrived[{block.rank, warp.index}]) != 0) return false;
  barrier.free = std::exchange(barrier.arrived, {});
  state_.announce(&Observer::onPhaseEnd, barrier.channel);
  for (Block& block : state_.cluster())
    for (Warp& warp : block.warps)
      state_.actAs(block, warp, [&] {
        for (const Wait& wait : std::exchange(warp.waits, {}))
          wait.reason == Reason::ClusterBarrier ? waitInCluster(wait.segment, wait.lanes)
                                                : warp.waits.push_back(wait);
      });
  return true;
}

bool Barriers::releaseInGrid() {
  const auto isAtGridBarrier = [](const Wait& wait) { return wait.reason == Reason::GridBarrier; };
  for (const Block& block : state_.blocks)
    if (llvm::any_of(block.warps,
                     [&](const Warp& warp) { return warp.lanesWhere(isAtGridBarrier) != warp.running(); }))
      return false;
  state_.announce(&Observer::onGridBarrier);
  for (Block& block : state_.blocks)
    for (Warp& warp : block.warps)
      for (const Wait& wait : std::exchange(warp.waits, {}))
        warp.makeReady({wait.segment, wait.lanes, true});
  return true;
}

BarrierMismatch Barriers::explain(const Wait& wait) {
  BarrierMismatch mismatch = mismatchAt(Kind::Deadlock, wait.segment, wait.lanes);
  const auto named = named_.find({state_.block->index, wait.key});
  if (wait.reason != Reason::ClusterBarrier && named != named_.end() && named->second.round.expected != 0) {
    const Round& round = named->second.round;
    mismatch.expected = round.expected;
    if (wait.reason == Reason::NamedBarrier)
      mismatch.actual = round.arrived;
    else
      std::tie(mismatch.kind, mismatch.other) = std::pair{Kind::DifferentCounts, round.first};
    return mismatch;
  }
  const auto isAlike = [&](const Wait& other) {
    return other.reason == wait.reason && other.key == wait.key;
  };
  for (const Block& block : state_.cluster()) {
    if (wait.reason != Reason::ClusterBarrier && &block != state_.block) continue;
    for (const Warp& warp : block.warps) {
      mismatch.expected += std::popcount(warp.running());
      mismatch.actual +=
          std::popcount(wait.reason == Reason::ClusterBarrier ? ofCluster().arrived[{block.rank, warp.index}]
                                                              : warp.lanesWhere(isAlike));
    }
  }
  return mismatch;
}

void Barriers::reset() {
  for (auto& [key, named] : named_)
    if (key.first == state_.block->index) named.round = {};
  ofCluster().arrived.clear();
}

} // namespace cudalint
