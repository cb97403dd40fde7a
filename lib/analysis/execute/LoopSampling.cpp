// A long loop is not run in full. Its counters move by a fixed amount, so once two turns have shown how each
// of its tests moves, the turns up to the next change in any of them can be skipped. That always leaves the
// last turn, and each turn in which a guard starts or stops holding.
#include "analysis/execute/Machine.h"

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
constexpr uint32_t kMostTurns = 1100;

/// The first turn from now in which a difference has another sign.
uint64_t turnsUntilSignChanges(int64_t difference, int64_t change) {
  if (change == 0 || (difference != 0 && (difference < 0) == (change < 0))) return UINT64_MAX;
  return std::max<uint64_t>(1,
                            llvm::divideCeil(llvm::AbsoluteValue(difference), llvm::AbsoluteValue(change)));
}

} // namespace

void Machine::recordTrend(const Step& test, LaneMask lanes) {
  const LoopState& loop = warp_->loops[program_.testLoops[test.id]];
  if (loop.turn == 0) return;
  const Register& a = (*this)[test.in[0]];
  const Register& b = (*this)[test.in[1]];
  TestTrend& trend = warp_->trends[test.id];
  const bool follows = trend.entry == loop.entries && trend.turn + 1 == loop.turn;
  lanes &= ~(a.madeUp | b.madeUp);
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

uint64_t Machine::turnsUntilFlip(uint32_t loop, LaneMask lanes) const {
  const LoopState& state = warp_->loops[loop];
  uint64_t turns = UINT64_MAX;
  for (const uint32_t test : program_.loops[loop].tests) {
    const auto found = warp_->trends.find(test);
    if (found == warp_->trends.end() || found->second.entry != state.entries ||
        found->second.turn + 1 != state.turn)
      continue;
    const TestTrend& trend = found->second;
    forEachLane(lanes & trend.hasChange, [&](unsigned lane) {
      turns = std::min(turns, turnsUntilSignChanges(trend.difference[lane], trend.change[lane]));
    });
  }
  return turns;
}

uint64_t Machine::turnsToSkip(uint32_t loop, LaneMask lanes) {
  const LoopPlan& plan = program_.loops[loop];
  const LoopState& state = warp_->loops[loop];
  if (state.turn < kTurnsToLearn || plan.facts->hasIrregularExit || plan.facts->spins) return 0;
  const auto decide = [&](uint64_t margin) -> uint64_t {
    const uint64_t steps = result_.steps > kHurriedSteps ? 0 : meter_ ? kFullStepsWhenMeasuring : kFullSteps;
    const bool isLong = state.turn >= (meter_ ? kFullTurnsWhenMeasuring : kFullTurns) ||
                        warp_->steps - state.stepsAtEntry > steps;
    const bool hasStragglers = llvm::any_of(warp_->waits, [&](const Wait& wait) {
      return wait.segment >= plan.header && wait.segment < plan.end;
    });
    const uint64_t turns = isLong && !hasStragglers ? turnsUntilFlip(loop, lanes) : 0;
    return turns == UINT64_MAX || turns < margin + 2 ? 0 : turns - margin;
  };
  if (!plan.facts->synchronizes) return decide(2);
  // The first warp to get here decides for all, and leaves room for those that end a turn sooner.
  SkipAgreements& agreements = facts_.hasGridBarrier ? gridSkips_ : block_->skips;
  const auto [agreed, isFirst] = agreements.try_emplace({loop, state.entries, state.turn});
  if (isFirst) agreed->second = decide(3);
  return agreed->second;
}

void Machine::setWeight(uint32_t loop, double weight) {
  if (std::exchange(warp_->loops[loop].weight, weight) == weight) return;
  warp_->weight = 1;
  for (const LoopState& each : warp_->loops)
    warp_->weight *= each.weight;
}

void Machine::repeatLoop(const Edge& edge, LaneMask lanes) {
  Machine& registers = *this;
  const LoopPlan& plan = program_.loops[edge.repeatsLoop];
  LoopState& state = warp_->loops[edge.repeatsLoop];
  ++state.turn;
  uint64_t skipped = turnsToSkip(edge.repeatsLoop, lanes);
  llvm::SmallVector<Register, 0> before;
  if (skipped != 0)
    for (const LoopPlan::Carried& carried : plan.carried)
      before.push_back(registers[carried.id]);
  for (const Copy& copy : edge.copies)
    registers[copy.to].assign(registers[copy.from], lanes);

  // A 32-bit counter that would wrap stops short of it, so that the overflow is seen to happen.
  for (const auto [carried, old] : llvm::zip(plan.carried, before)) {
    if (carried.counterBits != 32 || plan.facts->synchronizes) continue;
    forEachLane(lanes, [&](unsigned lane) {
      const auto value = static_cast<int32_t>(registers[carried.id].values[lane]);
      const auto change = static_cast<int32_t>(registers[carried.id].values[lane] - old.values[lane]);
      if (value >= 0 && change > 0) skipped = std::min<uint64_t>(skipped, (INT32_MAX - value) / change);
    });
  }
  setWeight(edge.repeatsLoop, static_cast<double>(skipped) + 1);
  if (skipped != 0) {
    for (const auto [carried, old] : llvm::zip(plan.carried, before)) {
      Register& value = registers[carried.id];
      const uint64_t width = llvm::maskTrailingOnes<uint64_t>(carried.counterBits);
      if (carried.counterBits == 0)
        value.madeUp |= lanes;
      else
        fillLanes(value, lanes, [&](unsigned lane) {
          return (value.values[lane] + (value.values[lane] - old.values[lane]) * skipped) & width;
        });
    }
    for (const AccessId store : plan.stores)
      smudge(lastArrays_[store], lanes);
    if (plan.facts->testsIrregularState)
      warp_->controls.enter(lanes, plan.header, plan.end, DataControl::Selective);
    hasForcedOrder_ |= plan.facts->synchronizesThroughMemory;
    // The trends no longer follow on from the last turn.
    ++state.turn;
  }

  if (state.turn > 2 * kMostTurns) return stop("one of its loops does not end");
  if (plan.facts->spins && std::exchange(state.memoryVersion, memoryVersion_) == memoryVersion_ &&
      (warp_->mustLeaveLoop & lanes) == 0) {
    --state.turn;
    return warp_->waits.push_back({Wait::Reason::Spin, edge.target, lanes, memoryVersion_});
  }
  warp_->makeReady({edge.target, lanes});
}

LaneMask Machine::lanesDueToLeave(uint32_t loop, LaneMask lanes, LaneMask decidedByData) {
  const LoopFacts& known = *program_.loops[loop].facts;
  const LoopState& state = warp_->loops[loop];
  LaneMask leaving = lanes & warp_->mustLeaveLoop;
  // Whoever waits for a value must be given the time to see it.
  if (known.polls && state.turn < kMostTurns) return leaving;
  const bool isHurried =
      !known.spins && (result_.steps > kHurriedSteps || warp_->steps - state.stepsAtEntry > kFullSteps);
  if (state.turn >= (known.synchronizes ? kDataTurnsInStep : isHurried ? kTurnsToLearn : kDataTurns))
    leaving |= lanes & decidedByData;
  if (state.turn < (known.hasDataBranch ? 4 * kDataTurns : kMostTurns) || leaving == lanes) return leaving;

  if (!known.hasDataBranch && result_.gap.empty())
    result_.gap =
        "a loop was left after " + std::to_string(kMostTurns) + " turns, as its end could not be predicted";
  warp_->controls.enter(lanes, program_.loops[loop].header, kNone, DataControl::Selective);
  for (const AccessId store : program_.loops[loop].stores)
    smudge(lastArrays_[store], lanes);
  return lanes;
}

} // namespace cudalint
