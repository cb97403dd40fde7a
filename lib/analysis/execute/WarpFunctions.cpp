#include "analysis/execute/WarpFunctions.h"

#include "analysis/execute/Arithmetic.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace cudalint {
namespace {

unsigned sourceLaneOf(ShuffleMode mode, unsigned lane, uint64_t operand, uint64_t clamp) {
  const int segment = static_cast<int>(clamp >> 8 & 31);
  const int base = static_cast<int>(lane) & segment;
  const int edge = base | (static_cast<int>(clamp & 31) & ~segment);
  const int delta = static_cast<int>(operand & 31);
  const int own = static_cast<int>(lane);
  if (mode == ShuffleMode::Up) return own - delta >= edge ? own - delta : own;
  const int source = mode == ShuffleMode::Down        ? own + delta
                     : mode == ShuffleMode::Butterfly ? own ^ delta
                                                      : base | (delta & ~segment);
  return source <= edge ? source : own;
}

} // namespace

void WarpFunctions::arrive(SegmentId id, LaneMask lanes, uint64_t mask) {
  Warp& warp = *state_.warp;
  if (mask == kLanesPresent || (mask & warp.running() & ~lanes) == 0) {
    state_.announce(&Observer::onWarpSync,
                    WarpSyncEvent{id, lanes, mask == kLanesPresent ? lanes : static_cast<LaneMask>(mask)});
    return run(id, lanes, 0);
  }
  auto* same =
      llvm::find_if(warp.waits, [&](const Wait& wait) { return wait.segment == id && wait.key == mask; });
  if (same != warp.waits.end())
    same->lanes |= lanes;
  else
    warp.waits.push_back({Wait::Reason::WarpFunction, id, lanes, mask});
}

bool WarpFunctions::release(bool isForced) {
  const auto mayStillCome = std::mem_fn(&Wait::isPause);
  const auto partnersOf = [&](const Wait& wait) {
    // Since Volta, calls of one function with one mask meet even if they stand in different places.
    return state_.warp->lanesWhere([&](const Wait& other) {
      return other.reason == wait.reason && other.key == wait.key &&
             state_.program.syncPointOf(other.segment).op == state_.program.syncPointOf(wait.segment).op;
    });
  };
  const auto missingFrom = [&](const Wait& wait) {
    return static_cast<LaneMask>(wait.key) & state_.warp->running() & ~partnersOf(wait);
  };
  const Wait* chosen = nullptr;
  for (const Wait& wait : state_.warp->waits)
    if (wait.reason == Wait::Reason::WarpFunction &&
        (!chosen || std::pair{missingFrom(wait) != 0, wait.segment} <
                        std::pair{missingFrom(*chosen) != 0, chosen->segment}))
      chosen = &wait;
  if (!chosen) return false;
  const Wait wait = *chosen;
  const LaneMask missing = missingFrom(wait);
  if (missing != 0 && !isForced && state_.warp->lanesWhere(mayStillCome) != 0) return false;

  const LaneMask partners = partnersOf(wait);
  state_.announce(&Observer::onWarpSync,
                  WarpSyncEvent{wait.segment, wait.lanes, static_cast<LaneMask>(wait.key),
                                partners & ~wait.lanes, missing});
  const auto released = llvm::filter_to_vector(
      state_.warp->waits, [&](const Wait& each) { return (each.lanes & partners) != 0; });
  llvm::erase_if(state_.warp->waits, [&](const Wait& each) { return (each.lanes & partners) != 0; });
  for (const Wait& each : released)
    run(each.segment, each.lanes, (partners | missing) & ~each.lanes);
  return true;
}

void WarpFunctions::shuffle(const Step& step, LaneMask lanes, LaneMask partners) {
  const Register& masks = state_[step.in[0]];
  const Register& values = state_[step.in[1]];
  const Register& operands = state_[step.in[2]];
  Register& out = state_[step.out];
  Poison absent = Poison::at(Poison::Kind::AbsentLane, step.id, *state_.block, *state_.warp);
  absent.mask = masks.values[firstLane(lanes)];
  if (state_.warp->controls.controlled() != 0 || masks.tainted != 0) absent.restOnData(kAllLanes);
  LaneMask tainted = operands.tainted;
  LaneMask poisoned = 0;
  forEachLane(lanes, [&](unsigned lane) {
    const unsigned source = sourceLaneOf(static_cast<ShuffleMode>(step.variant), lane, operands.values[lane],
                                         state_[step.in[3]].values[lane]);
    const bool isThere = hasLane(lanes, source);
    out.values[lane] = values.values[isThere ? source : lane];
    if (!isThere || hasLane(values.tainted, source)) tainted |= laneBit(lane);
    if (isThere && hasLane(values.poisoned, source)) poisoned |= laneBit(lane);
    if (isThere || hasLane(partners, source) || hasLane(operands.tainted, lane)) return;
    absent.lanes |= laneBit(lane);
    absent.details[lane] = source;
  });
  out.setMarks(lanes, tainted, poisoned, values.poison);
  state_.addPoison(absent, out);
}

/// `partners` take part from another call, whose operands are not at hand.
void WarpFunctions::run(SegmentId id, LaneMask lanes, LaneMask partners) {
  const Step& step = state_.program.syncPointOf(id);
  state_.warp->makeReady({id, lanes, true});
  if (step.op == Op::WarpBarrier) return;
  if (step.op == Op::Shuffle) return shuffle(step, lanes, partners);

  const Register& values = state_[step.in[1]];
  uint64_t total = step.op == Op::Ballot ? values.trueLanes() & lanes : values.values[firstLane(lanes)];
  if (step.op == Op::Reduce)
    forEachLane(lanes & (lanes - 1), [&](unsigned lane) {
      total = applyAtomic(step.variant, 32, total, values.values[lane]) & UINT32_MAX;
    });
  Register& out = state_[step.out];
  out.setMarks(lanes, (values.tainted & lanes) != 0 || partners != 0 ? kAllLanes : 0,
               (values.poisoned & lanes) != 0 ? kAllLanes : 0, values.poison);
  fillLanes(out, lanes, [&](unsigned lane) {
    if (step.op != Op::Match) return total;
    uint64_t peers = 0;
    forEachLane(lanes, [&](unsigned other) {
      peers |= values.values[other] == values.values[lane] ? laneBit(other) : 0;
    });
    return peers;
  });
}

} // namespace cudalint
