// Reading unwritten shared memory, shuffling from an absent lane and wrapping an index are harmless if the
// value is thrown away. Each marks its result, and becomes a fault when the mark reaches global memory, an
// address or a branch.
#include "analysis/execute/Address.h"
#include "analysis/execute/Machine.h"

namespace cudalint {
namespace {

constexpr size_t kMostSuspicions = 8192;

} // namespace

Machine::Suspicion Machine::suspicionHere(Suspicion::Kind kind, uint32_t id) const {
  return {.kind = kind,
          .id = id,
          .block = block_->place,
          .warp = warp_->index,
          .restOnData = warp_->controls.controlled,
          .selective = warp_->controls.selective};
}

void Machine::suspect(Register& result, const Suspicion& suspicion) {
  if (suspicion.lanes == 0 || suspicions_.size() >= kMostSuspicions) return;
  // The first cause is the one to tell of.
  const bool hasEarlierCause = (result.suspect & ~suspicion.lanes & warp_->running()) != 0 &&
                               suspicion.kind == Suspicion::Kind::AbsentLane;
  result.suspect |= suspicion.lanes;
  if (hasEarlierCause && suspicions_[result.suspicion].warp == suspicion.warp) return;
  result.suspicion = suspicions_.size();
  suspicions_.push_back(suspicion);
}

void Machine::use(const Register& value, LaneMask lanes, const Site& site) {
  const LaneMask used = value.suspect & lanes;
  if (used == 0 || value.suspicion == 0) return;
  const Suspicion& suspicion = suspicions_[value.suspicion];
  const bool isOwn = suspicion.warp == warp_->index && (suspicion.lanes & used) != 0;
  const unsigned lane = firstLane(isOwn ? suspicion.lanes & used : suspicion.lanes);
  const DataControl atEvent = hasLane(suspicion.selective, lane)    ? DataControl::Selective
                              : hasLane(suspicion.restOnData, lane) ? DataControl::Open
                                                                    : DataControl::None;
  const DataControl control = std::max(atEvent, warp_->controls.of(firstLane(used)));
  if (!isNew('s', suspicion.id, static_cast<uint64_t>(suspicion.kind) << 4 | static_cast<uint64_t>(control)))
    return;

  const ThreadId thread = threadOf(suspicion.block, suspicion.warp, lane);
  const uint64_t detail = suspicion.details[lane];
  switch (suspicion.kind) {
  case Suspicion::Kind::UnwrittenRead:
    result_.faults.unwrittenReads.push_back({.touch = {suspicion.id, thread, control},
                                             .array = static_cast<unsigned>(address::arrayOf(detail)),
                                             .offset = address::offsetOf(detail),
                                             .usedAt = site.position});
    break;
  case Suspicion::Kind::AbsentLane:
    if (hasForcedOrder_) break;
    result_.faults.warpMeetings.push_back({.kind = MissedMeeting::Kind::ReadsAbsentLane,
                                           .operation = suspicion.id,
                                           .present = thread,
                                           .absent = threadOf(suspicion.block, suspicion.warp, detail),
                                           .other = site.position,
                                           .mask = suspicion.mask,
                                           .control = control});
    break;
  case Suspicion::Kind::Overflow:
    result_.faults.overflows.push_back({.operation = suspicion.id,
                                        .thread = thread,
                                        .value = detail,
                                        .isSigned = suspicion.isSigned,
                                        .restsOnData = hasLane(suspicion.restOnData, lane),
                                        .usedAt = site.position});
    break;
  }
}

} // namespace cudalint
