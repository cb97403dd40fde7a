#include "analysis/execute/MBarriers.h"

namespace cudalint {

using Kind = BarrierMismatch::Kind;

MBarriers::Barrier& MBarriers::at(uint64_t pointer) {
  const Memory::Place place = memory_.placeOf(pointer);
  const auto [entry, isNew] = barriers_.try_emplace({place.owner->index, place.pointer});
  if (isNew) entry->second = {place.owner, place.pointer, state_.channels++};
  return entry->second;
}

void MBarriers::forEachBarrier(const Step& step, LaneMask lanes,
                               llvm::function_ref<void(Barrier&, LaneMask)> visit) {
  const Register& pointers = state_[step.in[0]];
  if ((pointers.tainted & lanes) != 0)
    state_.forceOrder("data decides which mbarrier it uses", SiteId::operation(step.id));
  if (state_.trace.arrays[state_.arrayOf(pointers.values[firstLane(lanes)])].space != MemorySpace::Shared)
    state_.forceOrder("a barrier outside shared memory is not modelled", SiteId::operation(step.id));
  forEachValue(pointers, lanes, [&](uint64_t pointer, LaneMask alike) { visit(at(pointer), alike); });
}

BarrierMismatch MBarriers::mismatchAt(Kind kind, const Barrier& barrier, const Step& step,
                                      unsigned lane) const {
  return {.kind = kind,
          .operation = step.id,
          .thread = state_.threadOf(*state_.warp, lane),
          .phase = barrier.phase};
}

void MBarriers::initialize(const Step& step, LaneMask lanes) {
  const Register& counts = state_[step.in[1]];
  if ((counts.tainted & lanes) != 0)
    state_.forceOrder("data decides the count of an mbarrier", SiteId::operation(step.id));
  forEachBarrier(step, lanes, [&](Barrier& barrier, LaneMask alike) {
    const auto count = static_cast<int64_t>(counts.values[firstLane(alike)]);
    barrier = {barrier.block, barrier.pointer, barrier.channel, true, count, 0, count};
  });
}

void MBarriers::arrive(const Step& step, LaneMask lanes) {
  state_[step.out].setMarks(lanes, 0);
  forEachBarrier(step, lanes, [&](Barrier& barrier, LaneMask alike) { arriveAt(barrier, step, alike); });
}

void MBarriers::arriveAt(Barrier& barrier, const Step& step, LaneMask lanes) {
  if (!barrier.isInitialized)
    return state_.failToMeet(mismatchAt(Kind::Uninitialized, barrier, step, firstLane(lanes)));
  const Register& bytes = state_[step.in[2]];
  // Nobody can have seen a phase end between two lanes of one instruction.
  int64_t total = 0;
  forEachLane(lanes, [&](unsigned lane) { total += static_cast<int64_t>(state_[step.in[1]].values[lane]); });
  if (total > barrier.pending) {
    BarrierMismatch mismatch = mismatchAt(Kind::TooManyArrivals, barrier, step, firstLane(lanes));
    mismatch.expected = barrier.expected;
    mismatch.actual = barrier.expected - barrier.pending + total;
    state_.failToMeet(mismatch);
  }
  barrier.pending -= std::min(total, barrier.pending);
  if (step.variant != 0) barrier.expected -= total;
  barrier.expectsUnknownBytes |= (bytes.tainted & lanes) != 0;
  forEachLane(lanes, [&](unsigned lane) {
    state_[step.out].values[lane] = barrier.phase;
    barrier.expectedBytes += static_cast<int64_t>(bytes.values[lane]);
    if (bytes.values[lane] != 0) barrier.expecter = step.id;
  });
  if (total != 0) state_.announce(&Observer::onArrival, ArrivalEvent{barrier.channel, lanes, step});
  endPhaseIfDue(barrier);
}

void MBarriers::track(const Step& step, LaneMask lanes) {
  const auto completion = static_cast<Completion>(step.variant);
  forEachBarrier(step, lanes, [&](Barrier& barrier, LaneMask alike) {
    Copy copy{&barrier, state_.block->cluster, tickets_++,
              completion == Completion::Bytes ? 0 : std::popcount(alike), 0};
    if (completion == Completion::HoldsPhase) barrier.pending += copy.arrivals;
    forEachLane(completion == Completion::Bytes ? alike : 0, [&](unsigned lane) {
      const std::optional<uint64_t> bytes = bytesOfCopy(state_[step.in[1]], lane, step.bits);
      copy.bytes = bytes && copy.bytes ? std::optional(*copy.bytes + *bytes) : std::nullopt;
    });
    inFlight_.push_back(copy);
    state_.announce(&Observer::onTrack, barrier.channel, alike, completion);
  });
}

// All of a barrier's bytes come at once, so that a count that only some of them meet is no success.
bool MBarriers::deliver() {
  const auto oldest = std::ranges::find(inFlight_, state_.block->cluster, &Copy::cluster);
  if (oldest == inFlight_.end()) return false;
  Barrier& barrier = *oldest->barrier;
  std::erase_if(inFlight_, [&](const Copy& copy) {
    if (copy.barrier != &barrier) return false;
    state_.announce(&Observer::onDelivery, copy.ticket);
    barrier.deliveredBytes += static_cast<int64_t>(copy.bytes.value_or(0));
    barrier.hasUnsizedCopy |= !copy.bytes;
    barrier.pending -= std::min(copy.arrivals, barrier.pending);
    if (copy.arrivals != 0) endPhaseIfDue(barrier);
    return true;
  });
  endPhaseIfDue(barrier);
  return true;
}

void MBarriers::endPhaseIfDue(Barrier& barrier) {
  const bool hasAllBytes = barrier.expectedBytes == barrier.deliveredBytes || barrier.hasUnsizedCopy ||
                           (barrier.expectsUnknownBytes && barrier.deliveredBytes != 0);
  if (!barrier.isInitialized || barrier.pending != 0 || !hasAllBytes) return;
  barrier = {barrier.block,    barrier.pointer,   barrier.channel, true,
             barrier.expected, barrier.phase + 1, barrier.expected};
  state_.announce(&Observer::onPhaseEnd, barrier.channel);
  for (Warp& warp : barrier.block->warps)
    state_.actAs(*barrier.block, warp, [&] {
      llvm::erase_if(warp.waits, [&](Wait& wait) {
        return wait.reason == Wait::Reason::MBarrier && wait.key == barrier.pointer && admit(barrier, wait);
      });
    });
}

LaneMask MBarriers::lanesPast(const Barrier& barrier, const Wait& wait) const {
  const Step& step = state_.program.syncPointOf(wait.segment);
  const Register& phases = state_[step.in[1]];
  LaneMask past = 0;
  forEachLane(barrier.isInitialized ? wait.lanes : 0, [&](unsigned lane) {
    const bool isOver = step.variant != 0 ? ((phases.values[lane] ^ barrier.phase) & 1) != 0
                                          : phases.values[lane] < barrier.phase;
    if (isOver) past |= laneBit(lane);
  });
  return past;
}

bool MBarriers::admit(const Barrier& barrier, Wait& wait) {
  if (const LaneMask past = lanesPast(barrier, wait); past != 0) {
    state_.announce(&Observer::onPass, barrier.channel, past);
    answer({wait.reason, wait.segment, past}, true);
    wait.lanes &= ~past;
  }
  return wait.lanes == 0;
}

void MBarriers::answer(const Wait& wait, bool isOver) {
  Register& out = state_[state_.program.syncPointOf(wait.segment).out];
  out.setMarks(wait.lanes, 0);
  fillLanes(out, wait.lanes, [&](unsigned) { return isOver ? 1 : 0; });
  state_.warp->makeReady({wait.segment, wait.lanes, true});
}

void MBarriers::wait(SegmentId id, LaneMask lanes) {
  const Step& step = state_.program.syncPointOf(id);
  if ((state_[step.in[1]].tainted & lanes) != 0)
    state_.forceOrder("data decides which phase of an mbarrier it waits for", SiteId::operation(step.id));
  forEachBarrier(step, lanes, [&](Barrier& barrier, LaneMask alike) {
    Wait wait{Wait::Reason::MBarrier, id, alike, barrier.pointer};
    if (!admit(barrier, wait)) state_.warp->waits.push_back(wait);
  });
}

bool MBarriers::failProbes() {
  bool hasFailed = false;
  for (Warp& warp : state_.block->warps) {
    state_.warp = &warp;
    llvm::erase_if(warp.waits, [&](const Wait& wait) {
      if (wait.reason != Wait::Reason::MBarrier || state_.program.syncPointOf(wait.segment).immediate != 0)
        return false;
      answer(wait, false);
      return hasFailed = true;
    });
  }
  return hasFailed;
}

BarrierMismatch MBarriers::explain(const Wait& wait) {
  const Barrier& barrier = at(wait.key);
  BarrierMismatch mismatch = mismatchAt(barrier.isInitialized ? Kind::Deadlock : Kind::Uninitialized, barrier,
                                        state_.program.syncPointOf(wait.segment), firstLane(wait.lanes));
  mismatch.expected = barrier.expected;
  mismatch.actual = barrier.expected - barrier.pending;
  if (!barrier.isInitialized || barrier.pending != 0) return mismatch;
  mismatch.kind = Kind::WrongBytes;
  mismatch.other = std::exchange(mismatch.operation, barrier.expecter.value_or(mismatch.operation));
  mismatch.expected = barrier.expectedBytes;
  mismatch.actual = barrier.deliveredBytes;
  return mismatch;
}

} // namespace cudalint
