#include "analysis/execute/Barriers.h"

namespace cudalint {

void Barriers::arrive(SegmentId id, LaneMask lanes, uint64_t barrier) {
  const bool waits = state_[state_.program.syncPointOf(id).in[2]].values[firstLane(lanes)] != 0;
  if (waits) return state_.warp->waits.push_back({Wait::Reason::Barrier, id, lanes, barrier});
  state_.block->arrivals[barrier] += std::popcount(lanes);
  state_.warp->makeReady({id, lanes, true});
}

void Barriers::release(uint64_t barrier, bool isWholeBlock) {
  const auto waitsHere = [&](const Wait& wait) {
    return wait.reason == Wait::Reason::Barrier && wait.key == barrier;
  };
  uint64_t votes = 0;
  bool restsOnData = false;
  for (Warp& warp : state_.block->warps) {
    state_.warp = &warp;
    for (const Wait& wait : llvm::make_filter_range(warp.waits, waitsHere)) {
      const Register& vote = state_[state_.program.syncPointOf(wait.segment).in[3]];
      votes += std::popcount(vote.trueLanes() & wait.lanes);
      restsOnData |= (vote.tainted & wait.lanes) != 0;
    }
  }
  for (Warp& warp : state_.block->warps) {
    state_.warp = &warp;
    if (isWholeBlock) warp.exitedSinceBarrier = 0;
    llvm::erase_if(warp.waits, [&](const Wait& wait) {
      if (!waitsHere(wait)) return false;
      Register& out = state_[state_.program.syncPointOf(wait.segment).out];
      out.setMarks(wait.lanes, restsOnData ? kAllLanes : 0);
      fillLanes(out, wait.lanes, [&](unsigned) { return votes; });
      warp.makeReady({wait.segment, wait.lanes, true});
      return true;
    });
  }
}

bool Barriers::releaseInBlock() {
  struct Tally {
    uint64_t waiting = 0;
    uint64_t expected = 0;
  };
  std::map<uint64_t, Tally> barriers;
  uint64_t running = 0;
  for (Warp& warp : state_.block->warps) {
    state_.warp = &warp;
    running += std::popcount(warp.running());
    for (const Wait& wait : warp.waits) {
      if (wait.reason != Wait::Reason::Barrier) continue;
      Tally& tally = barriers[wait.key];
      tally.waiting += std::popcount(wait.lanes);
      tally.expected = state_[state_.program.syncPointOf(wait.segment).in[1]].values[firstLane(wait.lanes)];
    }
  }
  bool hasReleased = false;
  for (const auto& [id, tally] : barriers) {
    uint64_t& arrivals = state_.block->arrivals[id];
    const bool isEveryone = tally.waiting == running;
    if (!isEveryone && (tally.expected == 0 || tally.waiting + arrivals < tally.expected)) continue;
    state_.announce(&Observer::onBarrier, BarrierEvent{id, isEveryone, tally.expected == 0});
    arrivals -= std::min(arrivals, tally.expected - std::min(tally.expected, tally.waiting));
    release(id, isEveryone);
    hasReleased = true;
  }
  return hasReleased;
}

bool Barriers::releaseInGrid() {
  const auto isAtGridBarrier = [](const Wait& wait) { return wait.reason == Wait::Reason::GridBarrier; };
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

} // namespace cudalint
