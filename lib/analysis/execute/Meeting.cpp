// Barriers and warp functions. A thread that has left the kernel holds up neither, unless it went round one
// and then wrote memory.
#include "analysis/execute/Arithmetic.h"
#include "analysis/execute/Machine.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace cudalint {
namespace {

bool waitsAt(const Wait& wait, uint64_t barrier) {
  return wait.reason == Wait::Reason::Barrier && wait.key == barrier;
}

LaneMask lanesWhere(const Warp& warp, llvm::function_ref<bool(const Wait&)> predicate) {
  LaneMask lanes = 0;
  for (const Wait& wait : warp.waits)
    lanes |= predicate(wait) ? wait.lanes : 0;
  return lanes;
}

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

bool Machine::reaches(SegmentId from, SegmentId to) {
  const auto [known, isFirst] = reachability_.try_emplace({from, to}, false);
  if (!isFirst) return known->second;
  std::vector<bool> seen(program_.segments.size());
  for (llvm::SmallVector<SegmentId> pending{from}; !pending.empty();)
    for (const Edge& edge : program_.segments[pending.pop_back_val()].edges)
      if (!seen[edge.target]) {
        seen[edge.target] = true;
        pending.push_back(edge.target);
      }
  return known->second = seen[to];
}

void Machine::reportMissed(SegmentId meeting, MissedMeeting missed) {
  const Step& step = meetingOf(meeting);
  missed.operation = step.id;
  if (hasForcedOrder_ ||
      !isNew('m', step.id, static_cast<uint64_t>(missed.kind) << 4 | static_cast<uint64_t>(missed.control)))
    return;
  (step.op <= Op::GridBarrier ? result_.faults.barriers : result_.faults.warpMeetings)
      .push_back(std::move(missed));
}

void Machine::checkExited(SegmentId meeting, const Warp& present, unsigned lane, const Warp& absent,
                          LaneMask exited, uint32_t mask) {
  SegmentId checked = kNone;
  forEachLane(exited, [&](unsigned other) {
    const SegmentId effect = absent.lastEffect[other];
    if (std::exchange(checked, effect) == effect || effect == kNone || reaches(effect, meeting)) return;
    reportMissed(meeting,
                 {.kind = effect == meeting || reaches(meeting, effect) ? MissedMeeting::Kind::Skips
                                                                        : MissedMeeting::Kind::LeavesEarly,
                  .present = threadOf(present, lane),
                  .absent = threadOf(absent, other),
                  .other = kernel_.accesses[program_.segments[effect].effect].site.position,
                  .mask = mask,
                  .control = std::max(present.controls.of(lane), absent.controls.of(other))});
  });
}

void Machine::arrive(SegmentId id, LaneMask lanes) {
  Machine& registers = *this;
  const Step& step = meetingOf(id);
  if (step.op == Op::GridBarrier) return warp_->waits.push_back({Wait::Reason::GridBarrier, id, lanes});
  const Register& keys = registers[step.in[0]];
  while (lanes != 0) {
    const unsigned first = firstLane(lanes);
    const uint64_t key = keys.values[first];
    LaneMask alike = 0;
    forEachLane(lanes, [&](unsigned lane) { alike |= keys.values[lane] == key ? laneBit(lane) : 0; });
    lanes &= ~alike;

    if (step.op == Op::Barrier && registers[step.in[2]].values[first] == 0) {
      block_->arrivals[key] += std::popcount(alike);
      warp_->makeReady({id, alike, true});
    } else if (step.op == Op::Barrier) {
      warp_->waits.push_back({Wait::Reason::Barrier, id, alike, key});
    } else if (key == kLanesPresent || (key & warp_->running() & ~alike) == 0) {
      const auto mask = static_cast<LaneMask>(key == kLanesPresent ? alike : key);
      if (const LaneMask left = alike & ~mask & ~keys.madeUp; left != 0)
        reportMissed(id, {.kind = MissedMeeting::Kind::NotInMask,
                          .present = threadOf(*warp_, firstLane(left)),
                          .mask = mask,
                          .control = warp_->controls.of(firstLane(left))});
      checkExited(id, *warp_, first, *warp_, mask & warp_->exited, mask);
      runWarpFunction(id, alike, 0);
    } else if (auto* same = llvm::find_if(
                   warp_->waits, [&](const Wait& wait) { return wait.segment == id && wait.key == key; });
               same != warp_->waits.end()) {
      same->lanes |= alike;
    } else {
      warp_->waits.push_back({Wait::Reason::WarpFunction, id, alike, key});
    }
  }
}

bool Machine::releaseWarpFunctions(bool isForced) {
  const auto mayStillCome = [](const Wait& wait) {
    return wait.reason == Wait::Reason::Spin || wait.reason == Wait::Reason::Yield;
  };
  const auto partnersOf = [&](const Wait& wait) {
    // Since Volta, calls of one function with one mask meet even if they stand in different places.
    return lanesWhere(*warp_, [&](const Wait& other) {
      return other.reason == wait.reason && other.key == wait.key &&
             meetingOf(other.segment).op == meetingOf(wait.segment).op;
    });
  };
  const auto missingFrom = [&](const Wait& wait) {
    return static_cast<LaneMask>(wait.key) & warp_->running() & ~partnersOf(wait);
  };
  const Wait* chosen = nullptr;
  for (const Wait& wait : warp_->waits)
    if (wait.reason == Wait::Reason::WarpFunction &&
        (!chosen || std::pair{missingFrom(wait) != 0, wait.segment} <
                        std::pair{missingFrom(*chosen) != 0, chosen->segment}))
      chosen = &wait;
  if (!chosen) return false;
  const Wait wait = *chosen;
  const LaneMask missing = missingFrom(wait);
  if (missing != 0 && !isForced && lanesWhere(*warp_, mayStillCome) != 0) return false;

  const unsigned lane = firstLane(wait.lanes);
  const auto mask = static_cast<LaneMask>(wait.key);
  checkExited(wait.segment, *warp_, lane, *warp_, mask & warp_->exited, mask);
  for (const Wait& other : warp_->waits)
    if ((other.lanes & missing) != 0 && !mayStillCome(other))
      reportMissed(wait.segment, {.kind = MissedMeeting::Kind::WaitsElsewhere,
                                  .present = threadOf(*warp_, lane),
                                  .absent = threadOf(*warp_, firstLane(other.lanes & missing)),
                                  .other = kernel_.operations[meetingOf(other.segment).id].site.position,
                                  .mask = mask,
                                  .control = warp_->controls.of(lane)});
  const LaneMask partners = partnersOf(wait);
  const auto released =
      llvm::filter_to_vector(warp_->waits, [&](const Wait& each) { return (each.lanes & partners) != 0; });
  llvm::erase_if(warp_->waits, [&](const Wait& each) { return (each.lanes & partners) != 0; });
  for (const Wait& each : released)
    runWarpFunction(each.segment, each.lanes, (partners | missing) & ~each.lanes);
  return true;
}

void Machine::shuffle(const Step& step, LaneMask lanes, LaneMask partners) {
  Machine& registers = *this;
  const Register& masks = registers[step.in[0]];
  const Register& values = registers[step.in[1]];
  const Register& operands = registers[step.in[2]];
  Register& out = registers[step.out];
  Suspicion absent = suspicionHere(Suspicion::Kind::AbsentLane, step.id);
  absent.mask = masks.values[firstLane(lanes)];
  absent.restOnData |= warp_->controls.controlled != 0 || masks.madeUp != 0 ? kAllLanes : 0;
  LaneMask madeUp = operands.madeUp;
  LaneMask suspected = 0;
  forEachLane(lanes, [&](unsigned lane) {
    const unsigned source = sourceLaneOf(static_cast<ShuffleMode>(step.variant), lane, operands.values[lane],
                                         registers[step.in[3]].values[lane]);
    const bool isThere = hasLane(lanes, source);
    out.values[lane] = values.values[isThere ? source : lane];
    if (!isThere || hasLane(values.madeUp, source)) madeUp |= laneBit(lane);
    if (isThere && hasLane(values.suspect, source)) suspected |= laneBit(lane);
    if (isThere || hasLane(partners, source) || hasLane(operands.madeUp, lane)) return;
    absent.lanes |= laneBit(lane);
    absent.details[lane] = source;
  });
  out.setMarks(lanes, madeUp, suspected, values.suspicion);
  suspect(out, absent);
}

/// `partners` take part from another call, whose operands are not at hand.
void Machine::runWarpFunction(SegmentId id, LaneMask lanes, LaneMask partners) {
  Machine& registers = *this;
  const Step& step = meetingOf(id);
  warp_->makeReady({id, lanes, true});
  if (step.op == Op::WarpBarrier) return warp_->synchronize(lanes | partners, ++now_);
  if (step.op == Op::Shuffle) return shuffle(step, lanes, partners);

  const Register& values = registers[step.in[1]];
  uint64_t total = step.op == Op::Ballot ? values.trueLanes() & lanes : values.values[firstLane(lanes)];
  if (step.op == Op::Reduce)
    forEachLane(lanes & (lanes - 1), [&](unsigned lane) {
      total = applyAtomic(step.variant, 32, total, values.values[lane]) & UINT32_MAX;
    });
  Register& out = registers[step.out];
  out.setMarks(lanes, (values.madeUp & lanes) != 0 || partners != 0 ? kAllLanes : 0,
               (values.suspect & lanes) != 0 ? kAllLanes : 0, values.suspicion);
  fillLanes(out, lanes, [&](unsigned lane) {
    if (step.op != Op::Match) return total;
    uint64_t peers = 0;
    forEachLane(lanes, [&](unsigned other) {
      peers |= values.values[other] == values.values[lane] ? laneBit(other) : 0;
    });
    return peers;
  });
}

void Machine::checkBarrier() {
  const Warp* firstWarp = nullptr;
  const Wait* first = nullptr;
  for (const Warp& warp : block_->warps)
    for (const Wait& wait : warp.waits)
      if (!first || wait.segment < first->segment) std::tie(firstWarp, first) = std::pair{&warp, &wait};
  const unsigned lane = firstLane(first->lanes);
  const auto isAligned = [&](const Wait& wait) { return meetingOf(wait.segment).variant != 0; };
  for (const Warp& warp : block_->warps) {
    checkExited(first->segment, *firstWarp, lane, warp, warp.exitedSinceBarrier, 0);
    for (const Wait& wait : warp.waits)
      if (wait.segment != first->segment && (isAligned(wait) || isAligned(*first)))
        reportMissed(first->segment, {.kind = MissedMeeting::Kind::WaitsElsewhere,
                                      .present = threadOf(*firstWarp, lane),
                                      .absent = threadOf(warp, firstLane(wait.lanes)),
                                      .other = kernel_.operations[meetingOf(wait.segment).id].site.position,
                                      .control = std::max(firstWarp->controls.of(lane),
                                                          warp.controls.of(firstLane(wait.lanes)))});
  }
}

void Machine::release(uint64_t barrier, bool isWholeBlock) {
  Machine& registers = *this;
  uint64_t votes = 0;
  bool restsOnData = false;
  Horizon horizon{++now_};
  for (Warp& warp : block_->warps) {
    warp_ = &warp;
    for (const Wait& wait :
         llvm::make_filter_range(warp.waits, [&](const Wait& each) { return waitsAt(each, barrier); })) {
      const Register& vote = registers[meetingOf(wait.segment).in[3]];
      votes += std::popcount(vote.trueLanes() & wait.lanes);
      restsOnData |= (vote.madeUp & wait.lanes) != 0;
      forEachLane(wait.lanes, [&](unsigned lane) { horizon.include(warp.horizons[lane]); });
    }
  }
  for (Warp& warp : block_->warps) {
    warp_ = &warp;
    if (isWholeBlock) warp.exitedSinceBarrier = 0;
    llvm::erase_if(warp.waits, [&](const Wait& wait) {
      if (!waitsAt(wait, barrier)) return false;
      Register& out = registers[meetingOf(wait.segment).out];
      out.setMarks(wait.lanes, restsOnData ? kAllLanes : 0);
      fillLanes(out, wait.lanes, [&](unsigned) { return votes; });
      forEachLane(wait.lanes, [&](unsigned lane) { warp.horizons[lane] = horizon; });
      warp.makeReady({wait.segment, wait.lanes, true});
      return true;
    });
  }
  if (isWholeBlock) block_->barrierAt = now_;
}

bool Machine::releaseBarriers() {
  struct Tally {
    uint64_t waiting = 0;
    uint64_t expected = 0;
  };
  std::map<uint64_t, Tally> barriers;
  uint64_t running = 0;
  for (Warp& warp : block_->warps) {
    warp_ = &warp;
    running += std::popcount(warp.running());
    for (const Wait& wait : warp.waits) {
      if (wait.reason != Wait::Reason::Barrier) continue;
      barriers[wait.key].waiting += std::popcount(wait.lanes);
      barriers[wait.key].expected = (*this)[meetingOf(wait.segment).in[1]].values[firstLane(wait.lanes)];
    }
  }
  bool hasReleased = false;
  for (const auto& [id, tally] : barriers) {
    uint64_t& arrivals = block_->arrivals[id];
    const bool isEveryone = tally.waiting == running;
    if (!isEveryone && (tally.expected == 0 || tally.waiting + arrivals < tally.expected)) continue;
    if (tally.expected == 0 && id == 0) checkBarrier();
    arrivals -= std::min(arrivals, tally.expected - std::min(tally.expected, tally.waiting));
    release(id, isEveryone);
    hasReleased = true;
  }
  return hasReleased;
}

bool Machine::releaseGridBarrier() {
  const auto isAtGridBarrier = [](const Wait& wait) { return wait.reason == Wait::Reason::GridBarrier; };
  for (const Block& block : blocks_)
    if (llvm::any_of(block.warps,
                     [&](const Warp& warp) { return lanesWhere(warp, isAtGridBarrier) != warp.running(); }))
      return false;
  gridBarrierAt_ = ++now_;
  for (Block& block : blocks_) {
    block.barrierAt = now_;
    for (Warp& warp : block.warps)
      for (const Wait& wait : std::exchange(warp.waits, {}))
        warp.makeReady({wait.segment, wait.lanes, true});
  }
  // The blocks that are not run have written their share by now.
  for (ArrayState& array : arrays_)
    array.isSmudged = true;
  return true;
}

} // namespace cudalint
