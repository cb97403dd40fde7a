#include "analysis/execute/Address.h"
#include "analysis/execute/Arithmetic.h"
#include "analysis/execute/Machine.h"

namespace cudalint {

void Machine::runSegment(const LaneGroup& group) {
  const Segment& segment = program_.segments[group.segment];
  const LaneMask lanes = group.lanes;
  const unsigned steps = segment.endStep - segment.firstStep + 1;
  result_.steps += steps;
  warp_->steps += steps;
  if ((lanes & warp_->controls.controlled) != 0) warp_->controls.leaveAt(lanes, group.segment);
  if (segment.startsWithMeeting && !group.isPastMeeting) return arrive(group.segment, lanes);

  if (meter_) meter_->countSegment(group.segment, lanes, *warp_);
  for (uint32_t index = segment.firstStep + (segment.startsWithMeeting ? 1 : 0); index < segment.endStep;
       ++index)
    runStep(program_.steps[index], lanes);
  if (segment.effect != kNone)
    forEachLane(lanes, [&](unsigned lane) { warp_->lastEffect[lane] = group.segment; });

  if (segment.edges.size() == 2) return branch(group.segment, lanes);
  if (segment.edges.size() == 1) return follow(segment.edges[0], lanes);
  warp_->exited |= lanes;
  warp_->exitedSinceBarrier |= lanes;
}

void Machine::runStep(const Step& step, LaneMask lanes) {
  Machine& registers = *this;
  if (step.op <= Op::RealResize) {
    compute(step, registers[step.in[0]], registers[step.in[1]], registers[step.in[2]], lanes,
            registers[step.out]);
    if (step.id != kNone) step.op == Op::Compare ? recordTrend(step, lanes) : watchOverflow(step, lanes);
    return;
  }
  switch (step.op) {
  case Op::Approximate:
  case Op::Unknown: return makeUp(step, lanes);
  case Op::Special: return readSpecial(step, lanes);
  case Op::ActiveMask:
    registers[step.out].setMarks(lanes, 0);
    return fillLanes(registers[step.out], lanes, [&](unsigned) { return lanes; });
  case Op::Assume: return assume(step, lanes);
  case Op::Clobber: return smudge(address::arrayOf(registers[step.in[0]].values[firstLane(lanes)]), lanes);
  default: return access(step, lanes);
  }
}

void Machine::readSpecial(const Step& step, LaneMask lanes) {
  const unsigned axis = step.variant % kAxes;
  Register& out = (*this)[step.out];
  out.setMarks(lanes, 0);
  fillLanes(out, lanes, [&](unsigned lane) -> uint64_t {
    switch (static_cast<SpecialRegister>(step.variant - axis)) {
    case SpecialRegister::ThreadIdx: return threadOf(*warp_, lane).thread[axis];
    case SpecialRegister::BlockIdx: return block_->place[axis];
    case SpecialRegister::BlockDim: return plan_.block[axis];
    case SpecialRegister::GridDim: return plan_.grid[axis];
    case SpecialRegister::Lane: break;
    }
    return lane;
  });
}

void Machine::makeUp(const Step& step, LaneMask lanes) {
  Machine& registers = *this;
  const std::array inputs{&registers[step.in[0]], &registers[step.in[1]], &registers[step.in[2]],
                          &registers[step.in[3]]};
  LaneMask suspect = 0;
  SuspicionId suspicion = 0;
  for (const Register* input : inputs) {
    suspect |= input->suspect;
    if ((input->suspect & lanes) != 0) suspicion = input->suspicion;
  }
  const bool isPerThread = step.op == Op::Unknown;
  const uint64_t occasion = isPerThread ? mix(block_->index, result_.steps) : 0;
  Register& digest = registers[step.out];
  digest.setMarks(lanes, kAllLanes, suspect, suspicion);
  fillLanes(digest, lanes, [&](unsigned lane) {
    const uint64_t first = inputs[0]->values[lane] + (isPerThread ? occasion + lane : 0);
    return mix(mix(first, inputs[1]->values[lane]), inputs[2]->values[lane] * 3 + inputs[3]->values[lane]);
  });
  for (const Piece& piece : program_.piecesOf(step)) {
    registers[piece.id].setMarks(lanes, kAllLanes, suspect, suspicion);
    fillLanes(registers[piece.id], lanes, [&](unsigned lane) {
      return madeUpValue(digest.values[lane] + piece.offset, piece, plan_.seed);
    });
  }
}

void Machine::assume(const Step& step, LaneMask lanes) {
  const Register& condition = (*this)[step.in[0]];
  const LaneMask failing = lanes & ~condition.trueLanes();
  if ((failing & ~condition.madeUp & ~warp_->controls.controlled) != 0) {
    result_.breaksAssumption = true;
    stop("");
  }
  // Real data would not have brought these lanes here.
  warp_->controls.enter(failing, 0, kNone, DataControl::Selective);
}

void Machine::watchOverflow(const Step& step, LaneMask lanes) {
  Machine& registers = *this;
  const Register& a = registers[step.in[0]];
  const Register& b = registers[step.in[1]];
  Register& out = registers[step.out];
  uint64_t anyBits = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    anyBits |= step.op == Op::Mul   ? a.values[lane] * b.values[lane]
               : step.op == Op::Shl ? a.values[lane] << (b.values[lane] & 31)
                                    : a.values[lane] + b.values[lane];
  if (anyBits >> 31 == 0) return;

  Suspicion overflow = suspicionHere(Suspicion::Kind::Overflow, step.id);
  overflow.isSigned = step.immediate != 0;
  overflow.restOnData = out.madeUp;
  forEachLane(lanes & ~out.suspect, [&](unsigned lane) {
    overflow.details[lane] = overflowOf(step, a.values[lane], b.values[lane]);
    if (overflow.details[lane] != 0) overflow.lanes |= laneBit(lane);
  });
  // The address that it leads to is the overflow's doing, and no second fault.
  out.madeUp |= overflow.lanes;
  suspect(out, overflow);
}

void Machine::branch(SegmentId id, LaneMask lanes) {
  const Segment& segment = program_.segments[id];
  const Register& condition = (*this)[segment.condition];
  use(condition, lanes, kernel_.operations[segment.branch].site);

  LaneMask taken = condition.trueLanes() & lanes;
  LaneMask onData = condition.madeUp & lanes;
  for (const auto [side, edge] : llvm::enumerate(segment.edges)) {
    if (edge.leavesLoop == kNone) continue;
    const LaneMask forced = lanesDueToLeave(edge.leavesLoop, side == 0 ? lanes & ~taken : taken, onData);
    taken ^= forced;
    onData |= forced;
  }
  result_.takenSides[segment.branch] |= (taken != 0 ? 1 : 0) | (taken != lanes ? 2 : 0);
  if (meter_) meter_->countBranch(segment, taken, lanes, onData != 0, *warp_);
  for (const auto [edge, sideLanes] :
       {std::pair{&segment.edges[0], taken}, std::pair{&segment.edges[1], lanes & ~taken}}) {
    if (sideLanes == 0) continue;
    if ((onData & sideLanes) != 0)
      warp_->controls.enter(onData & sideLanes, id, segment.rejoin, edge->selectivity);
    follow(*edge, sideLanes);
  }
}

void Machine::follow(const Edge& edge, LaneMask lanes) {
  if (edge.repeatsLoop != kNone) return repeatLoop(edge, lanes);
  Machine& registers = *this;
  LaneMask chosenByData = 0;
  if (edge.firstChooser != kNone)
    forEachLane(lanes & warp_->controls.controlled, [&](unsigned lane) {
      if (warp_->controls.latestBranch[lane] >= edge.firstChooser) chosenByData |= laneBit(lane);
    });
  for (const Copy& copy : edge.copies)
    registers[copy.to].assign(registers[copy.from], lanes, chosenByData);

  if (edge.entersLoop != kNone) {
    LoopState& loop = warp_->loops[edge.entersLoop];
    setWeight(edge.entersLoop, 1);
    loop = {.entries = loop.entries + 1, .stepsAtEntry = warp_->steps, .memoryVersion = memoryVersion_};
  }
  if (edge.leavesLoop != kNone) {
    warp_->mustLeaveLoop &= ~lanes;
    const LoopPlan& loop = program_.loops[edge.leavesLoop];
    const bool isLastOut = warp_->ready.empty() || warp_->ready.back().segment >= loop.end;
    if (isLastOut) setWeight(edge.leavesLoop, 1);
    if (loop.facts->polls) return warp_->waits.push_back({Wait::Reason::Yield, edge.target, lanes});
  }
  warp_->makeReady({edge.target, lanes});
}

} // namespace cudalint
