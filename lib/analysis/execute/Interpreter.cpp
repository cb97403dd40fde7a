#include "analysis/execute/Interpreter.h"

#include "analysis/execute/Arithmetic.h"

namespace cudalint {

void Interpreter::run(const LaneGroup& group) {
  const Segment& segment = state_.program.segments[group.segment];
  const LaneMask lanes = group.lanes;
  const unsigned steps = segment.endStep - segment.firstStep + 1;
  state_.trace.steps += steps;
  state_.warp->steps += steps;
  if ((lanes & state_.warp->controls.controlled()) != 0) state_.warp->controls.leaveAt(lanes, group.segment);
  if (segment.startsWithSync && !group.isPastSync) return arrive(group.segment, lanes);

  for (Observer* observer : state_.controlFlowObservers)
    observer->onSegment(group.segment, lanes);
  for (uint32_t index = segment.firstStep + (segment.startsWithSync ? 1 : 0); index < segment.endStep;
       ++index)
    runStep(state_.program.steps[index], lanes);
  if (segment.effect != kNone)
    forEachLane(lanes, [&](unsigned lane) { state_.warp->lastEffect[lane] = group.segment; });

  if (segment.edges.size() == 2) return branch(group.segment, lanes);
  if (segment.edges.size() == 1) return follow(segment.edges[0], lanes);
  state_.warp->exited |= lanes;
  state_.warp->exitedSinceBarrier |= lanes;
}

void Interpreter::arrive(SegmentId id, LaneMask lanes) {
  const Step& step = state_.program.syncPointOf(id);
  if (step.op == Op::GridBarrier) {
    state_.trace.gridBarrier = state_.trace.gridBarrier.value_or(step.id);
    return state_.warp->waits.push_back({Wait::Reason::GridBarrier, id, lanes});
  }
  if (step.op == Op::ClusterWait) return barriers_.waitInCluster(id, lanes);
  if (step.op == Op::MBarrierWait) return mbarriers_.wait(id, lanes);
  // A barrier's id, or a warp function's mask.
  forEachValue(state_[step.in[0]], lanes, [&](uint64_t key, LaneMask alike) {
    step.op == Op::Barrier ? barriers_.arrive(id, alike, key) : warpFunctions_.arrive(id, alike, key);
  });
}

void Interpreter::runStep(const Step& step, LaneMask lanes) {
  if (step.op <= Op::RealResize) {
    compute(step, state_[step.in[0]], state_[step.in[1]], state_[step.in[2]], lanes, state_[step.out]);
    if (step.id != kNone)
      step.op == Op::Compare ? loops_.recordTrend(step, lanes) : poisonOverflow(step, lanes);
    return;
  }
  switch (step.op) {
  case Op::Approximate:
  case Op::Unknown: return makeUp(step, lanes);
  case Op::Special: return readSpecial(step, lanes);
  case Op::ActiveMask:
    state_[step.out].setMarks(lanes, 0);
    return fillLanes(state_[step.out], lanes, [&](unsigned) { return lanes; });
  case Op::Assume: return assume(step, lanes);
  case Op::Clobber:
    return memory_.clobber(state_.arrayOf(state_[step.in[0]].values[firstLane(lanes)]), lanes);
  case Op::Fence:
  case Op::CommitGroup:
  case Op::WaitGroup: return state_.announce(&Observer::onOrdering, step, lanes);
  case Op::MapShared: return memory_.mapShared(step, lanes);
  case Op::Span: return memory_.setSpan(step);
  case Op::ClusterArrive: return barriers_.arriveInCluster(step, lanes);
  case Op::MBarrierInit: return mbarriers_.initialize(step, lanes);
  case Op::MBarrierArrive: return mbarriers_.arrive(step, lanes);
  case Op::MBarrierTrack: return mbarriers_.track(step, lanes);
  default: return memory_.access(step, lanes);
  }
}

void Interpreter::readSpecial(const Step& step, LaneMask lanes) {
  const unsigned axis = step.variant % kAxes;
  Register& out = state_[step.out];
  out.setMarks(lanes, 0);
  fillLanes(out, lanes, [&](unsigned lane) -> uint64_t {
    switch (static_cast<SpecialRegister>(step.variant - axis)) {
    case SpecialRegister::ThreadIdx: return state_.threadOf(*state_.warp, lane).thread[axis];
    case SpecialRegister::BlockIdx: return state_.block->place[axis];
    case SpecialRegister::BlockDim: return state_.plan.block[axis];
    case SpecialRegister::GridDim: return state_.plan.grid[axis];
    case SpecialRegister::ClusterDim: return state_.plan.cluster[axis];
    case SpecialRegister::Lane: break;
    }
    return lane;
  });
}

void Interpreter::makeUp(const Step& step, LaneMask lanes) {
  const std::array<const Register*, 4> inputs{&state_[step.in[0]], &state_[step.in[1]], &state_[step.in[2]],
                                              &state_[step.in[3]]};
  LaneMask poisoned = 0;
  PoisonId poison = 0;
  for (const Register* input : inputs) {
    poisoned |= input->poisoned;
    if ((input->poisoned & lanes) != 0) poison = input->poison;
  }
  Register& digest = state_[step.out];
  digest.setMarks(lanes, kAllLanes, poisoned, poison);
  digestValues(inputs,
               step.op == Op::Unknown ? std::optional(mix(state_.block->index, state_.trace.steps))
                                      : std::nullopt,
               lanes, digest);
  for (const Piece& piece : state_.program.piecesOf(step)) {
    state_[piece.id].setMarks(lanes, kAllLanes, poisoned, poison);
    makeUpValues(digest, piece, state_.plan.seed, lanes, state_[piece.id]);
  }
}

void Interpreter::assume(const Step& step, LaneMask lanes) {
  const Register& condition = state_[step.in[0]];
  const LaneMask failing = lanes & ~condition.trueLanes();
  if ((failing & ~condition.tainted & ~state_.warp->controls.controlled()) != 0)
    state_.trace.breaksAssumption = state_.trace.isStopped = true;
  // Real data would not have brought these lanes here.
  if (failing != 0) state_.warp->controls.enter(failing, 0, kNone, DataControl::Selective);
}

void Interpreter::poisonOverflow(const Step& step, LaneMask lanes) {
  const Register& a = state_[step.in[0]];
  const Register& b = state_[step.in[1]];
  Register& out = state_[step.out];
  uint64_t anyBits = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    anyBits |= step.op == Op::Mul   ? a.values[lane] * b.values[lane]
               : step.op == Op::Shl ? a.values[lane] << (b.values[lane] & 31)
                                    : a.values[lane] + b.values[lane];
  if (anyBits >> 31 == 0) return;

  Poison overflow = Poison::at(Poison::Kind::Overflow, step.id, *state_.block, *state_.warp);
  overflow.isSigned = step.immediate != 0;
  overflow.controls.fill(DataControl::None);
  overflow.restOnData(out.tainted);
  forEachLane(lanes & ~out.poisoned, [&](unsigned lane) {
    overflow.details[lane] = overflowOf(step, a.values[lane], b.values[lane]);
    if (overflow.details[lane] != 0) overflow.lanes |= laneBit(lane);
  });
  // The address that it leads to is the overflow's doing, and no second fault.
  out.tainted |= overflow.lanes;
  state_.addPoison(overflow, out);
}

void Interpreter::useCondition(const Segment& segment, LaneMask lanes) {
  const Register& condition = state_[segment.condition];
  if (!segment.onlyPicksValues) return state_.use(condition, lanes, SiteId::operation(segment.branch));
  PoisonedChoice& choice = state_.warp->poisonedChoice;
  if (const LaneMask poisoned = condition.poisoned & lanes; poisoned != 0)
    choice = {choice.lanes | poisoned, condition.poison,
              choice.lanes != 0 ? std::max(choice.until, segment.rejoin) : segment.rejoin};
}

void Interpreter::branch(SegmentId id, LaneMask lanes) {
  const Segment& segment = state_.program.segments[id];
  Register& condition = state_[segment.condition];
  useCondition(segment, lanes);
  LaneMask onData = condition.tainted & lanes;
  DataControl leastControl = DataControl::None;
  const std::map<OperationId, ForcedSide>& sides = state_.plan.steering.sides;
  if (const auto forced = onData != 0 ? sides.find(segment.branch) : sides.end(); forced != sides.end()) {
    // Other uses of the condition must see it go the same way.
    fillLanes(condition, onData, [&](unsigned) { return forced->second.holds ? 1 : 0; });
    leastControl = forced->second.control;
  }

  LaneMask taken = condition.trueLanes() & lanes;
  for (const auto [side, edge] : llvm::enumerate(segment.edges)) {
    if (edge.leavesLoop == kNone) continue;
    const LaneMask leaving =
        loops_.lanesDueToLeave(edge.leavesLoop, side == 0 ? lanes & ~taken : taken, onData);
    taken ^= leaving;
    onData |= leaving;
  }
  BranchTrace& trace = state_.trace.branches[segment.branch];
  trace.takenSides |= (taken != 0 ? 1 : 0) | (taken != lanes ? 2 : 0);
  trace.restsOnData |= onData != 0;
  for (Observer* observer : state_.controlFlowObservers)
    observer->onBranch(segment, taken, lanes, onData != 0);
  for (const auto [edge, sideLanes] :
       {std::pair{&segment.edges[0], taken}, std::pair{&segment.edges[1], lanes & ~taken}}) {
    if (sideLanes == 0) continue;
    if ((onData & sideLanes) != 0)
      state_.warp->controls.enter(onData & sideLanes, id, segment.rejoin,
                                  std::max(edge->selectivity, leastControl));
    follow(*edge, sideLanes);
  }
}

void Interpreter::follow(const Edge& edge, LaneMask lanes) {
  if (edge.repeatsLoop != kNone) return loops_.repeat(edge, lanes);
  Warp& warp = *state_.warp;
  LaneMask chosenByData = 0;
  if (edge.firstChooser != kNone)
    forEachLane(lanes & warp.controls.controlled(), [&](unsigned lane) {
      if (warp.controls.latestBranch[lane] >= edge.firstChooser) chosenByData |= laneBit(lane);
    });
  const LaneMask chosenByPoison = warp.poisonedChoice.lanes & lanes;
  for (const Copy& copy : edge.copies) {
    Register& phi = state_[copy.to];
    phi.assign(state_[copy.from], lanes, chosenByData);
    if (chosenByPoison != 0) phi.setMarks(chosenByPoison, phi.tainted, kAllLanes, warp.poisonedChoice.poison);
  }
  if (edge.target >= warp.poisonedChoice.until) warp.poisonedChoice.lanes &= ~lanes;

  if (edge.entersLoop != kNone) loops_.enter(edge.entersLoop, lanes);
  if (edge.leavesLoop != kNone) {
    const bool isEarly = loops_.awaitsAbsentBlocks(edge.leavesLoop) && (warp.mustLeaveLoop & lanes) == 0;
    loops_.leave(edge.leavesLoop, lanes);
    if (state_.program.loops[edge.leavesLoop].facts->polls)
      return warp.waits.push_back(
          {isEarly ? Wait::Reason::Arrivals : Wait::Reason::Yield, edge.target, lanes});
  }
  warp.makeReady({edge.target, lanes});
}

} // namespace cudalint
