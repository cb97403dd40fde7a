// What a run announces. Each event is one warp's, and `RunState::block` and `warp` say whose.
#pragma once

#include "analysis/execute/Poison.h"

namespace cudalint {

/// One lane's part in one word of memory that can be written.
struct WordAccess {
  WordId word = 0;
  uint8_t lane = 0;
  /// Bit `i` is set for byte `i`.
  uint8_t bytes = 0;
  bool isShared : 1 = false;
  /// Of a store: the word now holds something else; and what it holds rests on made-up data.
  bool changesValue : 1 = false;
  bool storesTainted : 1 = false;
  /// The block whose shared memory it is.
  uint16_t owner = 0;
};

struct AccessEvent {
  AccessId id = 0;
  Op op = Op::Load;
  LaneMask lanes = 0;
  const Register& addresses;
  /// Those of the first lane.
  unsigned array = 0;
  MemorySpace space = MemorySpace::Global;
  /// Lanes that lie outside their array, and touch nothing.
  LaneMask outside = 0;
  /// In the order of the lanes.
  llvm::ArrayRef<WordAccess> words;
  /// Of a bulk copy, which is announced for one lane at a time: its bytes past those of the access's type.
  uint64_t furtherBytes = 0;
};

/// Lanes go on from a warp function.
struct WarpSyncEvent {
  SegmentId segment = 0;
  LaneMask lanes = 0;
  LaneMask mask = 0;
  /// Lanes that take part from other calls; and running lanes of the mask that will never come.
  LaneMask partners = 0;
  LaneMask missing = 0;
};

/// A barrier at which arriving and waiting are two steps: a named one, an mbarrier or a cluster's. They count
/// from 0 in each run.
using ChannelId = uint32_t;

struct ArrivalEvent {
  ChannelId channel = 0;
  LaneMask lanes = 0;
  const Step& step;
};

struct PoisonUse {
  const Poison& poison;
  /// The lane of the poison that is to blame.
  unsigned lane = 0;
  /// The stronger of that where it arose and that where it is used.
  DataControl control = DataControl::None;
  SiteId usedAt;
};

class Observer {
public:
  virtual ~Observer() = default;

  virtual void onBlockStart(const Block&) {}
  virtual void onBlockEnd(const Block&) {}
  virtual void onAccess(const AccessEvent&) {}
  virtual void onWarpSync(const WarpSyncEvent&) {}
  /// All running threads of the current block wait at the barrier with that id, and are about to go on.
  virtual void onBarrier(uint64_t /*id*/) {}
  virtual void onArrival(const ArrivalEvent&) {}
  virtual void onPhaseEnd(ChannelId) {}
  /// Lanes go on, knowing that a phase has ended.
  virtual void onPass(ChannelId, LaneMask) {}
  /// A barrier cannot go on as it should. The order of threads is forced next.
  virtual void onMismatch(const BarrierMismatch&) {}
  /// A fence, or the commit of or the wait for a group.
  virtual void onOrdering(const Step&, LaneMask) {}
  /// The lanes' copies will report to a channel. Each such event takes the next ticket, from 0.
  virtual void onTrack(ChannelId, LaneMask, Completion) {}
  virtual void onDelivery(unsigned /*ticket*/) {}
  virtual void onTurnsSkipped(const LoopPlan&) {}
  virtual void onGridBarrier() {}
  /// The blocks that are not run are taken to have done what the others wait for.
  virtual void onOtherBlocksArrived() {}
  virtual void onPoisonUse(const PoisonUse&) {}

  /// The next two are frequent, and go only to an observer that asks for them.
  virtual bool watchesControlFlow() const { return false; }
  virtual void onSegment(SegmentId, LaneMask /*lanes*/) {}
  virtual void onBranch(const Segment&, LaneMask /*taken*/, LaneMask /*lanes*/, bool /*restsOnData*/) {}
};

} // namespace cudalint
