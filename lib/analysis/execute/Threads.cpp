#include "analysis/execute/Threads.h"

namespace cudalint {

void DataControls::enter(LaneMask lanes, SegmentId branch, SegmentId rejoin, DataControl selectivity) {
  forEachLane(lanes, [&](unsigned lane) { latestBranch[lane] = branch; });
  for (unsigned level = 0; level < static_cast<unsigned>(selectivity); ++level) {
    forEachLane(lanes, [&](unsigned lane) {
      until[level][lane] = hasLane(lanesAt[level], lane) ? std::max(until[level][lane], rejoin) : rejoin;
    });
    lanesAt[level] |= lanes;
  }
}

void DataControls::leaveAt(LaneMask lanes, SegmentId segment) {
  for (unsigned level = 0; level < kLevels && (lanes & lanesAt[level]) != 0; ++level) {
    LaneMask past = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane)
      past |= static_cast<LaneMask>(segment >= until[level][lane]) << lane;
    // A level ends no later than those below it.
    for (unsigned higher = level; higher < kLevels; ++higher)
      lanesAt[higher] &= ~(lanes & past);
  }
}

void Warp::makeReady(LaneGroup group) {
  const auto orderOf = [](const LaneGroup& each) { return std::pair{each.segment, each.isPastSync}; };
  auto* place = ready.end();
  while (place != ready.begin() && orderOf(place[-1]) < orderOf(group))
    --place;
  if (place != ready.begin() && orderOf(place[-1]) == orderOf(group))
    place[-1].lanes |= group.lanes;
  else
    ready.insert(place, group);
}

LaneMask Warp::lanesWhere(llvm::function_ref<bool(const Wait&)> predicate) const {
  LaneMask lanes = 0;
  for (const Wait& wait : waits)
    lanes |= predicate(wait) ? wait.lanes : 0;
  return lanes;
}

} // namespace cudalint
