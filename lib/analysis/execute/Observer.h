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

/// The threads of the current block that wait at a barrier are about to go on.
struct BarrierEvent {
  uint64_t id = 0;
  bool isWholeBlock = false;
  /// It was given no count of threads.
  bool awaitsAll = false;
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
  virtual void onBarrier(const BarrierEvent&) {}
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
