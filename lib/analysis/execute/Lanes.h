#pragma once

#include "analysis/execute/Program.h"

#include <bit>

namespace cudalint {

/// Index into a run's PoisonTable; zero for none.
using PoisonId = uint16_t;

/// One value in each lane of a warp, zero-extended.
struct Register {
  std::array<uint64_t, kLanes> values{};
  /// Lanes whose value rests on data that the analysis made up.
  LaneMask tainted = 0;
  /// Lanes whose value is undefined, and the event that one of them goes back to.
  LaneMask poisoned = 0;
  PoisonId poison = 0;

  void setMarks(LaneMask lanes, LaneMask newTainted, LaneMask newPoisoned = 0, PoisonId newPoison = 0) {
    tainted = (tainted & ~lanes) | (newTainted & lanes);
    poisoned = (poisoned & ~lanes) | (newPoisoned & lanes);
    if ((newPoisoned & lanes) != 0) poison = newPoison;
  }

  void assign(const Register& source, LaneMask lanes, LaneMask alsoTainted = 0);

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

/// Calls `visit(value, the lanes that hold it)`.
template <typename Visit>
void forEachValue(const Register& held, LaneMask lanes, Visit visit) {
  while (lanes != 0) {
    const uint64_t value = held.values[firstLane(lanes)];
    LaneMask alike = 0;
    forEachLane(lanes, [&](unsigned lane) { alike |= held.values[lane] == value ? laneBit(lane) : 0; });
    lanes &= ~alike;
    visit(value, alike);
  }
}

/// Sets those lanes of `out`. A whole warp takes a loop that the compiler can vectorise.
template <typename Compute>
[[gnu::always_inline]] inline void fillLanes(Register& out, LaneMask lanes, Compute compute) {
  if (lanes != kAllLanes) return forEachLane(lanes, [&](unsigned lane) { out.values[lane] = compute(lane); });
  // Through a copy, since `out` could otherwise be one of the operands.
  std::array<uint64_t, kLanes> values;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    values[lane] = compute(lane);
  out.values = values;
}

inline void Register::assign(const Register& source, LaneMask lanes, LaneMask alsoTainted) {
  setMarks(lanes, source.tainted | alsoTainted, source.poisoned, source.poison);
  fillLanes(*this, lanes, [&](unsigned lane) { return source.values[lane]; });
}

} // namespace cudalint
