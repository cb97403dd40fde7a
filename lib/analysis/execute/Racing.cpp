#include "analysis/execute/Address.h"
#include "analysis/execute/Machine.h"

namespace cudalint {

Touch Machine::touchOf(const Stamp& stamp) const {
  return {stamp.access,
          threadOf(result_.footprints[stamp.block].first, stamp.thread / kLanes, stamp.thread % kLanes),
          stamp.control, stamp.hasDataAddress};
}

void Machine::reportRace(const Stamp& earlier, const LaneAccess& access, Race::Kind kind) {
  const Stamp& later = access.stamp;
  if (hasForcedOrder_ || (earlier.hasDataAddress && later.hasDataAddress)) return;
  // A witness of another quality may count where the first does not.
  const uint64_t quality = static_cast<uint64_t>(kind) << 8 | static_cast<uint64_t>(earlier.control) << 6 |
                           static_cast<uint64_t>(later.control) << 4 |
                           (earlier.block != later.block ? 2U : 0U) |
                           (earlier.hasDataAddress || later.hasDataAddress ? 1U : 0U);
  if (!isNew('r', uint64_t{earlier.access} << 32 | later.access, quality)) return;
  result_.faults.races.push_back({.kind = kind,
                                  .first = touchOf(earlier),
                                  .second = touchOf(later),

                                  .array = access.array,
                                  .offset = address::offsetOf(access.pointer)});
}

bool Machine::isOrdered(const Stamp& earlier, const LaneAccess& access) {
  const Stamp& later = access.stamp;
  const Horizon& horizon = warp_->horizons[access.lane];
  if (earlier.block != later.block) {
    if (earlier.time < gridBarrierAt_) return true;
    if (earlier.time >= horizon.inGrid) return false;
    const bool isUnfenced =
        !facts_.hasFence && !earlier.isAtomic && kernel_.accesses[earlier.access].op == AccessOp::Store;
    if (isUnfenced) reportRace(earlier, access, Race::Kind::Unfenced);
    return true;
  }
  if (earlier.thread == later.thread || earlier.time < std::max(block_->barrierAt, horizon.inBlock))
    return true;
  if (!earlier.isInWarpOf(later)) return false;
  return earlier.time < warp_->allMetAt ||
         (!warp_->pairMetAt.empty() &&
          earlier.time < warp_->pairMetAt[access.lane * kLanes + earlier.thread % kLanes]);
}

/// A load or an atomic.
void Machine::visit(Cell& cell, const LaneAccess& access, uint8_t bytes) {
  const Stamp& own = access.stamp;
  const auto conflicts = [&](const Stamp& earlier) {
    return (earlier.bytes & bytes) != 0 && !(earlier.isAtomic && own.isAtomic) && !isOrdered(earlier, access);
  };
  if (own.isAtomic && cell.releasedAt != 0 && facts_.accesses[own.access].ordering == Ordering::Acquires) {
    const bool isGlobal = result_.arrays[access.array].space == MemorySpace::Global;
    warp_->horizons[access.lane].include({cell.releasedAt + 1, isGlobal ? cell.releasedAt + 1 : 0});
  }
  if ((!cell.isStoredByMany || own.updates) && conflicts(cell.store))
    reportRace(cell.store, access, Race::Kind::Conflict);
  for (const Stamp& earlier : llvm::ArrayRef(cell.visits).slice(own.updates ? 0 : 2, 2))
    if (conflicts(earlier)) reportRace(earlier, access, Race::Kind::Conflict);

  // Of two other threads, one in another warp is the likelier to stay unordered.
  Stamp& latest = cell.visits[own.updates ? 2 : 0];
  Stamp& other = cell.visits[own.updates ? 3 : 1];
  const bool keepsOther =
      latest.isBy(own) || (latest.isInWarpOf(own) && !other.isInWarpOf(own) && other.time != 0 &&
                           (other.block != own.block || other.time > block_->barrierAt));
  if (!keepsOther) other = latest;
  latest = own;
  latest.bytes = bytes;
}

void Machine::overwrite(Cell& cell, const LaneAccess& access, uint8_t bytes, bool changesValue) {
  const Stamp& own = access.stamp;
  const auto conflicts = [&](const Stamp& earlier) {
    return (earlier.bytes & bytes) != 0 && !(earlier.isAtomic && own.isAtomic) && !isOrdered(earlier, access);
  };
  const bool meetsStore = conflicts(cell.store);
  if (meetsStore)
    reportRace(cell.store, access, changesValue ? Race::Kind::Conflict : Race::Kind::Repetition);
  // Data that happens to repeat what is there hides nothing: another word or another turn will differ.
  for (const Stamp& earlier : cell.visits)
    if ((changesValue || earlier.updates) && conflicts(earlier))
      reportRace(earlier, access, Race::Kind::Conflict);
  cell.isStoredByMany = !changesValue && (meetsStore || cell.isStoredByMany);
  cell.store = own;
  cell.store.bytes = bytes;
}

} // namespace cudalint
