#include "analysis/execute/Threads.h"

namespace cudalint {

void DataControls::enter(LaneMask lanes, SegmentId branch, SegmentId rejoin, DataControl selectivity) {
  forEachLane(lanes, [&](unsigned lane) {
    until[lane] = hasLane(controlled, lane) ? std::max(until[lane], rejoin) : rejoin;
    latestBranch[lane] = branch;
    if (selectivity == DataControl::Selective)
      selectiveUntil[lane] = hasLane(selective, lane) ? std::max(selectiveUntil[lane], rejoin) : rejoin;
  });
  controlled |= lanes;
  if (selectivity == DataControl::Selective) selective |= lanes;
}

void DataControls::leaveAt(LaneMask lanes, SegmentId segment) {
  forEachLane(lanes & controlled, [&](unsigned lane) {
    if (segment >= until[lane]) controlled &= ~laneBit(lane);
    if (segment >= selectiveUntil[lane]) selective &= ~laneBit(lane);
  });
}

void Warp::makeReady(LaneGroup group) {
  const auto orderOf = [](const LaneGroup& each) { return std::pair{each.segment, each.isPastMeeting}; };
  auto* place = ready.end();
  while (place != ready.begin() && orderOf(place[-1]) < orderOf(group))
    --place;
  if (place != ready.begin() && orderOf(place[-1]) == orderOf(group))
    place[-1].lanes |= group.lanes;
  else
    ready.insert(place, group);
}

void Warp::synchronize(LaneMask lanes, Time now) {
  Horizon horizon;
  forEachLane(lanes, [&](unsigned lane) { horizon.include(horizons[lane]); });
  forEachLane(lanes, [&](unsigned lane) { horizons[lane] = horizon; });
  if (lanes == running()) {
    allMetAt = now;
    return;
  }
  pairMetAt.resize(size_t{kLanes} * kLanes);
  for (unsigned other = 0; other < kLanes; ++other) {
    Time known = hasLane(lanes, other) ? now : 0;
    forEachLane(lanes, [&](unsigned lane) { known = std::max(known, pairMetAt[lane * kLanes + other]); });
    forEachLane(lanes, [&](unsigned lane) { pairMetAt[lane * kLanes + other] = known; });
  }
}

} // namespace cudalint
