// Threads that fail to meet at a barrier or a warp function. One that has left the kernel is excused by CUDA
// itself, unless it went round the place and then wrote memory.
#include "analysis/detect/Detector.h"

namespace cudalint {
namespace {

class SyncDetector : public Detector {
public:
  using Detector::Detector;

  void onMismatch(const BarrierMismatch& mismatch) override {
    if (mismatch.id >= kFirstHiddenBarrier || !isNew(mismatch.operation, UINT32_MAX)) return;
    BarrierMismatch own = mismatch;
    if (state().facts.countsPhasesByData) own.control = DataControl::Open;
    report(std::move(own));
  }

  void onBarrier(uint64_t id) override {
    if (id != 0) return;
    const Warp* firstWarp = nullptr;
    const Wait* first = nullptr;
    for (const Warp& warp : state().block->warps)
      for (const Wait& wait : warp.waits)
        if (!first || wait.segment < first->segment) std::tie(firstWarp, first) = std::pair{&warp, &wait};
    const Place place{first->segment, *firstWarp, firstLane(first->lanes)};
    for (const Warp& warp : state().block->warps) {
      checkExited(place, warp, warp.exitedSinceBarrier);
      for (const Wait& wait : warp.waits)
        if (wait.segment != first->segment && (isAligned(wait) || isAligned(*first)))
          reportMissed(place, MissedSync::Kind::WaitsElsewhere, warp, firstLane(wait.lanes), siteOf(wait));
    }
  }

  void onWarpSync(const WarpSyncEvent& event) override {
    const Warp& warp = *state().warp;
    const Register& masks = state()[state().program.syncPointOf(event.segment).in[0]];
    if (const LaneMask left = event.lanes & ~event.mask & ~masks.tainted; left != 0)
      reportMissed({event.segment, warp, firstLane(left), event.mask}, MissedSync::Kind::NotInMask, warp,
                   firstLane(left), {});
    const Place place{event.segment, warp, firstLane(event.lanes), event.mask};
    checkWidth(place);
    checkExited(place, warp, event.mask & warp.exited);
    for (const Wait& other : warp.waits)
      if ((other.lanes & event.missing) != 0 && !other.isPause())
        reportMissed(place, MissedSync::Kind::WaitsElsewhere, warp, firstLane(other.lanes & event.missing),
                     siteOf(other));
  }

  void onPoisonUse(const PoisonUse& use) override {
    const Poison& poison = use.poison;
    if (poison.kind != Poison::Kind::AbsentLane) return;
    reportOnce({.kind = MissedSync::Kind::ReadsAbsentLane,
                .operation = poison.id,
                .present = state().threadOf(poison.block, poison.warp, use.lane),
                .absent = state().threadOf(poison.block, poison.warp, poison.details[use.lane]),
                .other = use.usedAt,
                .mask = poison.mask,
                .control = use.control});
  }

private:
  /// A thread that waits at a sync point.
  struct Place {
    SegmentId segment = 0;
    const Warp& warp;
    unsigned lane = 0;
    LaneMask mask = 0;
  };

  /// Threads may meet at different instructions only if neither is aligned, as __syncthreads is.
  bool isAligned(const Wait& wait) const { return state().program.syncPointOf(wait.segment).variant != 0; }
  SiteId siteOf(const Wait& wait) const {
    return SiteId::operation(state().program.syncPointOf(wait.segment).id);
  }

  bool reaches(SegmentId from, SegmentId to) {
    const auto [known, isFirst] = reachability_.try_emplace({from, to}, false);
    if (!isFirst) return known->second;
    std::vector<bool> seen(state().program.segments.size());
    for (llvm::SmallVector<SegmentId> pending{from}; !pending.empty();)
      for (const Edge& edge : state().program.segments[pending.pop_back_val()].edges)
        if (!seen[edge.target]) {
          seen[edge.target] = true;
          pending.push_back(edge.target);
        }
    return known->second = seen[to];
  }

  /// A shuffle's last operand holds 32 less its width, above the low byte.
  void checkWidth(const Place& place) {
    const Step& step = state().program.syncPointOf(place.segment);
    if (step.op != Op::Shuffle || hasLane(state()[step.in[3]].tainted, place.lane)) return;
    const uint32_t width = kLanes - (static_cast<int32_t>(state()[step.in[3]].values[place.lane]) >> 8);
    if (width > kLanes || !std::has_single_bit(width))
      reportMissed({place.segment, place.warp, place.lane, width}, MissedSync::Kind::BadWidth, place.warp,
                   place.lane, {});
  }

  void checkExited(const Place& place, const Warp& absent, LaneMask exited) {
    SegmentId checked = kNone;
    forEachLane(exited, [&](unsigned lane) {
      const SegmentId effect = absent.lastEffect[lane];
      if (std::exchange(checked, effect) == effect || effect == kNone || reaches(effect, place.segment))
        return;
      const bool skips = effect == place.segment || reaches(place.segment, effect);
      reportMissed(place, skips ? MissedSync::Kind::Skips : MissedSync::Kind::LeavesEarly, absent, lane,
                   SiteId::access(state().program.segments[effect].effect));
    });
  }

  void reportMissed(const Place& place, MissedSync::Kind kind, const Warp& absent, unsigned lane,
                    std::optional<SiteId> other) {
    const Step& step = state().program.syncPointOf(place.segment);
    reportOnce({.kind = kind,
                .operation = step.id,
                .isBarrier = step.op <= Op::GridBarrier,
                .present = state().threadOf(place.warp, place.lane),
                .absent = state().threadOf(absent, lane),
                .other = other.value_or(SiteId::operation(step.id)),
                .mask = place.mask,
                .control = std::max(place.warp.controls.of(place.lane), absent.controls.of(lane))});
  }

  void reportOnce(MissedSync missed) {
    if (!state().trace.hasForcedOrder && isNew(missed.operation, static_cast<uint64_t>(missed.kind) << 4 |
                                                                     static_cast<uint64_t>(missed.control)))
      report(std::move(missed));
  }

  llvm::DenseMap<std::pair<SegmentId, SegmentId>, bool> reachability_;
};

const RegisteredDetector<SyncDetector> kDetector("sync points");

} // namespace
} // namespace cudalint
