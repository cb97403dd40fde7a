#include "analysis/execute/LoopSampler.h"

namespace cudalint {
namespace {

/// A loop is run in full for this many turns, or this many of its warp's instructions.
constexpr uint32_t kFullTurns = 34;
constexpr uint32_t kFullTurnsWhenMeasuring = 66;
constexpr uint64_t kFullSteps = 600;
constexpr uint64_t kFullStepsWhenMeasuring = 1500;
/// Once a run has taken this long, loops are cut as early as they can be.
constexpr uint64_t kHurriedSteps = 100'000;
constexpr uint32_t kTurnsToLearn = 3;

/// When data decides, any number of turns will do. Where warps meet in the loop, all must take the same.
constexpr uint32_t kDataTurns = 40;
constexpr uint32_t kDataTurnsInStep = 6;
constexpr uint32_t kTurnsForLock = 400;
constexpr uint32_t kMostTurns = 1100;

/// Barriers lose count when turns are skipped, so a loop that uses them is run in full while the run is
/// shorter than this: the first few times in the first cluster, and otherwise. Three times let a consumer
/// finish its second tile while the producer is ahead. A few turns are never worth it.
constexpr uint32_t kFirstEntries = 3;
constexpr uint64_t kStepsForFirstPhases = 3'000'000;
constexpr uint64_t kStepsForLaterPhases = 400'000;
constexpr uint64_t kFewestPhasesSkipped = 32;

/// The first turn from now in which a difference has another sign.
uint64_t turnsUntilSignChanges(int64_t difference, int64_t change) {
  if (change == 0 || (difference != 0 && (difference < 0) == (change < 0))) return UINT64_MAX;
  return std::max<uint64_t>(1,
                            llvm::divideCeil(llvm::AbsoluteValue(difference), llvm::AbsoluteValue(change)));
}

/// Until the run's steps are used up; then it can be skipped through.
bool isRunInFull(const LoopFacts& loop) {
  return loop.countsPhases && !loop.hasIrregularExit && !loop.tests.empty();
}

/// A wait that this run never comes to, or that ends without the other blocks, keeps no count.
bool losesCountOfPhases(const LoopFacts& loop, const RunState& state) {
  if (loop.countsPhases) return true;
  if (!loop.synchronizesThroughMemory || (state.trace.assumesArrivals && !loop.pollsSharedMemory))
    return false;
  return llvm::any_of(llvm::enumerate(state.facts.accesses), [&](const auto& access) {
    return access.value().isPolled && state.trace.reachedAccesses[access.index()];
  });
}

} // namespace

/// Warps that skip differently make up different values, so the first to ask decides for its block.
bool LoopSampler::isHurriedIn(uint32_t loop) const {
  return state_.block->hurries.try_emplace({loop, state_.warp->loops[loop].entries}, isHurried())
      .first->second;
}

bool LoopSampler::isHurried() const { return state_.plan.isHurried || state_.trace.steps > kHurriedSteps; }

void LoopSampler::enter(uint32_t loop, LaneMask lanes) {
  if (state_.program.loops[loop].facts->isPipeline)
    forEachLane(lanes, [&turns = state_.warp->laneTurns[loop]](unsigned lane) { turns[lane] = 0; });
  LoopState& state = state_.warp->loops[loop];
  setWeight(loop, 1);
  state = {.entries = state.entries + 1,
           .stepsAtEntry = state_.warp->steps,
           .memoryVersion = state_.memoryVersion};
}

bool LoopSampler::awaitsAbsentBlocks(uint32_t loop) const {
  return state_.trace.assumesArrivals && state_.program.loops[loop].facts->awaitsGrid;
}

void LoopSampler::leave(uint32_t loop, LaneMask lanes) {
  Warp& warp = *state_.warp;
  warp.mustLeaveLoop &= ~lanes;
  const bool isLastOut = warp.ready.empty() || warp.ready.back().segment >= state_.program.loops[loop].end;
  if (isLastOut) setWeight(loop, 1);
}

void LoopSampler::recordTrend(const Step& test, LaneMask lanes) {
  const LoopState& loop = state_.warp->loops[state_.program.testLoops[test.id]];
  if (loop.turn == 0) return;
  const Register& a = state_[test.in[0]];
  const Register& b = state_[test.in[1]];
  TestTrend& trend = state_.warp->trends[test.id];
  const bool follows = trend.entry == loop.entries && trend.turn + 1 == loop.turn;
  lanes &= ~(a.tainted | b.tainted);
  trend.hasChange = follows ? trend.seen & lanes : 0;
  trend.seen = lanes;
  trend.entry = loop.entries;
  trend.turn = loop.turn;
  const unsigned shift =
      llvm::ICmpInst::isUnsigned(static_cast<llvm::CmpInst::Predicate>(test.variant)) ? 0 : 64 - test.bits;
  const auto widen = [&](uint64_t value) {
    return static_cast<uint64_t>(static_cast<int64_t>(value << shift) >> shift);
  };
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const uint64_t difference = widen(a.values[lane]) - widen(b.values[lane]);
    trend.change[lane] = static_cast<int64_t>(difference - trend.difference[lane]);
    trend.difference[lane] = static_cast<int64_t>(difference);
  }
}

uint64_t LoopSampler::turnsUntilFlip(uint32_t loop, LaneMask lanes) const {
  const LoopState& state = state_.warp->loops[loop];
  uint64_t turns = UINT64_MAX;
  for (const uint32_t test : state_.program.loops[loop].tests) {
    const auto found = state_.warp->trends.find(test);
    if (found == state_.warp->trends.end() || found->second.entry != state.entries ||
        found->second.turn + 1 != state.turn)
      continue;
    const TestTrend& trend = found->second;
    forEachLane(lanes & trend.hasChange, [&](unsigned lane) {
      turns = std::min(turns, turnsUntilSignChanges(trend.difference[lane], trend.change[lane]));
    });
  }
  return turns;
}

uint64_t LoopSampler::turnsToSkip(uint32_t loop, LaneMask lanes) {
  const LoopPlan& plan = state_.program.loops[loop];
  const LoopState& state = state_.warp->loops[loop];
  if (state_.plan.isExact() || state.turn < kTurnsToLearn || plan.facts->hasIrregularExit ||
      plan.facts->spins)
    return 0;
  const auto decide = [&](uint64_t margin) -> uint64_t {
    const bool measures = state_.plan.measuresCosts;
    const uint64_t steps = isHurriedIn(loop) ? 0 : measures ? kFullStepsWhenMeasuring : kFullSteps;
    const bool isLong = state.turn >= (measures ? kFullTurnsWhenMeasuring : kFullTurns) ||
                        state_.warp->steps - state.stepsAtEntry > steps;
    const bool hasStragglers = llvm::any_of(state_.warp->waits, [&](const Wait& wait) {
      return wait.segment >= plan.header && wait.segment < plan.end;
    });
    const uint64_t turns = isLong && !hasStragglers ? turnsUntilFlip(loop, lanes) : 0;
    if (turns == UINT64_MAX || turns < margin + 2) return 0;
    const auto wanted = state_.plan.steering.turns.find(loop);
    const bool isAhead = wanted != state_.plan.steering.turns.end() && wanted->second >= state.position;
    return isAhead ? std::min(turns - margin, wanted->second - state.position) : turns - margin;
  };
  if (plan.facts->countsPhases && state_.plan.seeksFaults && !state_.trace.hasForcedOrder) {
    const bool isFirst =
        state.entries <= kFirstEntries && state_.block->cluster == 0 && !state_.plan.isHurried;
    const uint64_t allowed =
        std::min(isFirst ? kStepsForFirstPhases : kStepsForLaterPhases, state_.plan.mostSteps / 2);
    if (state_.trace.steps < allowed || decide(3) < kFewestPhasesSkipped) return 0;
  }
  if (!plan.facts->synchronizes) return decide(2);
  // The first warp to get here decides for all, and leaves room for those that end a turn sooner.
  SkipAgreements& agreements =
      state_.facts.hasGridBarrier || state_.trace.assumesArrivals ? gridSkips_ : state_.block->skips;
  const auto [agreed, isFirst] = agreements.try_emplace({loop, state.entries, state.turn});
  if (isFirst) agreed->second = decide(3);
  return agreed->second;
}

void LoopSampler::setWeight(uint32_t loop, double weight) {
  if (std::exchange(state_.warp->loops[loop].weight, weight) == weight) return;
  state_.warp->weight = 1;
  for (const LoopState& each : state_.warp->loops)
    state_.warp->weight *= each.weight;
}

void LoopSampler::cutPhases() {
  state_.trace.hasCutPhases |= !state_.trace.hasForcedOrder;
  state_.forceOrder("turns were skipped in a long loop whose threads count phases", {});
}

/// Moves the counters on. What the turns that are left out would have computed or stored becomes data.
void LoopSampler::skip(uint32_t loop, uint64_t turns, llvm::ArrayRef<Register> before, LaneMask lanes) {
  const LoopPlan& plan = state_.program.loops[loop];
  for (const auto [carried, old] : llvm::zip(plan.carried, before)) {
    Register& value = state_[carried.id];
    const uint64_t width = llvm::maskTrailingOnes<uint64_t>(carried.counterBits);
    if (carried.counterBits == 0)
      value.tainted |= lanes;
    else
      fillLanes(value, lanes, [&](unsigned lane) {
        return (value.values[lane] + (value.values[lane] - old.values[lane]) * turns) & width;
      });
  }
  for (const AccessId store : plan.stores)
    memory_.clobber(state_.trace.lastArrays[store], lanes);
  if (plan.facts->testsIrregularState)
    state_.warp->controls.enter(lanes, plan.header, plan.end, DataControl::Selective);
  if (losesCountOfPhases(*plan.facts, state_)) cutPhases();
  state_.announce(&Observer::onTurnsSkipped, plan);
  state_.trace.cutLoops[loop] = true;
  LoopState& state = state_.warp->loops[loop];
  state.position += turns;
  // The trends no longer follow on from the last turn.
  ++state.turn;
}

void LoopSampler::repeat(const Edge& edge, LaneMask lanes) {
  const LoopPlan& plan = state_.program.loops[edge.repeatsLoop];
  LoopState& state = state_.warp->loops[edge.repeatsLoop];
  ++state.position;
  uint32_t& repeats = state_.trace.repeats[edge.repeatsLoop];
  repeats = std::max(repeats, ++state.turn);
  uint64_t skipped = turnsToSkip(edge.repeatsLoop, lanes);
  llvm::SmallVector<Register, 0> before;
  if (skipped != 0)
    for (const LoopPlan::Carried& carried : plan.carried)
      before.push_back(state_[carried.id]);
  for (const Copy& copy : edge.copies)
    state_[copy.to].assign(state_[copy.from], lanes);

  // A 32-bit counter that would wrap stops short of it, so that the overflow is seen to happen.
  for (const auto [carried, old] : llvm::zip(plan.carried, before)) {
    if (carried.counterBits != 32 || plan.facts->synchronizes) continue;
    forEachLane(lanes, [&](unsigned lane) {
      const auto value = static_cast<int32_t>(state_[carried.id].values[lane]);
      const auto change = static_cast<int32_t>(state_[carried.id].values[lane] - old.values[lane]);
      if (value >= 0 && change > 0) skipped = std::min<uint64_t>(skipped, (INT32_MAX - value) / change);
    });
  }
  setWeight(edge.repeatsLoop, static_cast<double>(skipped) + 1);
  if (skipped != 0) skip(edge.repeatsLoop, skipped, before, lanes);
  if (plan.facts->isPipeline)
    forEachLane(lanes, [&, &turns = state_.warp->laneTurns[edge.repeatsLoop]](unsigned lane) {
      turns[lane] += skipped + 1;
    });

  if (state.turn > 2 * kMostTurns && !isRunInFull(*plan.facts) && !state_.plan.isExact())
    return state_.stop(GapKind::Budget, "one of its loops does not end");
  // What one turn has seen may be tested only at the start of the next, so it takes two idle turns to wait.
  const bool isIdle = std::exchange(state.memoryVersion, state_.memoryVersion) == state_.memoryVersion;
  if (plan.facts->spins && std::exchange(state.wasIdle, isIdle) && isIdle &&
      (state_.warp->mustLeaveLoop & lanes) == 0) {
    --state.turn;
    return state_.warp->waits.push_back({Wait::Reason::Spin, edge.target, lanes, state_.memoryVersion});
  }
  state_.warp->makeReady({edge.target, lanes});
}

LaneMask LoopSampler::lanesDueToLeave(uint32_t loop, LaneMask lanes, LaneMask decidedByData) {
  const LoopFacts& known = *state_.program.loops[loop].facts;
  const LoopState& state = state_.warp->loops[loop];
  LaneMask leaving = lanes & state_.warp->mustLeaveLoop;
  if (state_.plan.isExact()) return leaving;
  // Whoever waits for a value must be given the time to see it.
  if (known.polls && state.turn < kMostTurns) return leaving;
  // The lanes of a warp take a lock one after another, and two that were let go would both hold it.
  if (known.spins && !known.polls && (state_.facts.takesLock || state_.facts.hasFence)) {
    if (state.turn < kTurnsForLock) return leaving;
    if (lanes != 0) state_.forceOrder("a thread tries a lock more often than is followed", {});
    return lanes;
  }
  const bool isLong = !known.spins && (isHurried() || state_.warp->steps - state.stepsAtEntry > kFullSteps);
  if (state.turn >= (known.synchronizes ? kDataTurnsInStep : isLong ? kTurnsToLearn : kDataTurns))
    leaving |= lanes & decidedByData;
  const bool isEndless =
      state.turn >= (known.hasDataBranch ? 4 * kDataTurns : kMostTurns) && !isRunInFull(known);
  if (known.countsPhases && lanes != 0 && (leaving != 0 || isEndless)) cutPhases();
  if (!isEndless || leaving == lanes) return leaving;

  if (!known.hasDataBranch)
    state_.giveUp(GapKind::Budget, "a loop was left after " + std::to_string(kMostTurns) +
                                       " turns, as its end could not be predicted");
  state_.trace.cutLoops[loop] = true;
  state_.warp->controls.enter(lanes, state_.program.loops[loop].header, kNone, DataControl::Selective);
  for (const AccessId store : state_.program.loops[loop].stores)
    memory_.clobber(state_.trace.lastArrays[store], lanes);
  return lanes;
}

} // namespace cudalint
