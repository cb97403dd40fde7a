#pragma once

#include "analysis/execute/Program.h"

#include <bit>

namespace cudalint {

/// Index of a suspicious event in a run; zero for none.
using SuspicionId = uint16_t;

/// One value in each lane of a warp, zero-extended.
struct Register {
  std::array<uint64_t, kLanes> values{};
  /// Lanes whose value rests on data that the analysis made up.
  LaneMask madeUp = 0;
  /// Lanes whose value would be a fault if it were used, and the event that one of them goes back to.
  LaneMask suspect = 0;
  SuspicionId suspicion = 0;

  void setMarks(LaneMask lanes, LaneMask newMadeUp, LaneMask newSuspect = 0, SuspicionId newSuspicion = 0) {
    madeUp = (madeUp & ~lanes) | (newMadeUp & lanes);
    suspect = (suspect & ~lanes) | (newSuspect & lanes);
    if ((newSuspect & lanes) != 0) suspicion = newSuspicion;
  }

  void assign(const Register& source, LaneMask lanes, LaneMask alsoMadeUp = 0);

  LaneMask trueLanes() const {
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane)
      lanes |= static_cast<LaneMask>(values[lane] & 1) << lane;
    return lanes;
  }
};

constexpr LaneMask laneBit(unsigned lane) { return LaneMask{1} << lane; }
constexpr bool hasLane(LaneMask lanes, unsigned lane) { return (lanes >> lane & 1) != 0; }
constexpr unsigned firstLane(LaneMask lanes) { return std::countr_zero(lanes); }

template <typename Visit>
[[gnu::always_inline]] inline void forEachLane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(firstLane(lanes));
}

/// Sets those lanes of `out`. A whole warp takes a loop that the compiler can vectorise.
template <typename Compute>
[[gnu::always_inline]] inline void fillLanes(Register& out, LaneMask lanes, Compute compute) {
  if (lanes != kAllLanes) return forEachLane(lanes, [&](unsigned lane) { out.values[lane] = compute(lane); });
  for (unsigned lane = 0; lane < kLanes; ++lane)
    out.values[lane] = compute(lane);
}

inline void Register::assign(const Register& source, LaneMask lanes, LaneMask alsoMadeUp) {
  setMarks(lanes, source.madeUp | alsoMadeUp, source.suspect, source.suspicion);
  fillLanes(*this, lanes, [&](unsigned lane) { return source.values[lane]; });
}

} // namespace cudalint
