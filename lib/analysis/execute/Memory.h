#pragma once

#include "analysis/execute/RunState.h"

namespace cudalint {

/// Carries out loads, stores and atomics, and announces each. What nothing wrote reads as made-up data, which
/// taints whatever is computed from it.
class Memory {
public:
  explicit Memory(RunState& state);

  /// The shared memory of a new block.
  WordStore newSharedStore() const { return WordStore(sharedWords_); }
  void access(const Step& step, LaneMask lanes);
  /// Writes that were not run may have changed the array.
  void clobber(unsigned array, LaneMask lanes);
  void clobberGlobalMemory();

  size_t globalWords() const { return global_.size(); }
  /// Equal for runs that wrote the same values to the same places of global memory.
  uint64_t digest() const;

private:
  struct ArrayState {
    /// Nothing is kept of a buffer that is only read.
    bool isTracked = false;
    bool isClobbered = false;
    const Storage* storage = nullptr;
    /// Where a shared array of known size lies in its block's store.
    WordId firstWord = kNone;
  };

  /// One lane's part in an access.
  struct LaneAccess {
    const Step& step;
    unsigned lane = 0;
    uint64_t pointer = 0;
    unsigned array = 0;
    bool isShared = false;
    bool hasTaintedAddress = false;
  };

  struct Datum {
    uint64_t value = 0;
    bool isTainted = false;
    PoisonId poison = 0;
    bool isUnwritten = false;
  };

  void useOperands(const Step& step, LaneMask lanes, MemorySpace space) const;
  bool accessAtOnce(const Step& step, LaneMask lanes);
  LaneMask accessEachLane(const Step& step, LaneMask lanes);
  bool isInside(const LaneAccess& access) const;
  void loadPieces(const LaneAccess& access, bool isValid);
  void storePieces(const LaneAccess& access);
  Datum load(const LaneAccess& access, const Piece& piece);
  Datum loadUnwritten(const LaneAccess& access, const Piece& piece);
  void store(const LaneAccess& access, const Piece& piece, const Datum& datum);
  void update(const LaneAccess& access);
  void poisonUnwritten(const Step& step);
  template <typename Visit>
  void forEachWord(const LaneAccess& access, const Piece& piece, Visit visit);

  RunState& state_;
  std::vector<ArrayState> arrays_;
  WordStore global_;
  WordId sharedWords_ = 0;
  /// The array that the pointer at each address is taken to point to.
  llvm::DenseMap<uint64_t, unsigned> pointees_;
  /// Of the access under way: its words, and the lanes that found shared memory unwritten.
  llvm::SmallVector<WordAccess, 0> words_;
  LaneMask unwrittenLanes_ = 0;
};

} // namespace cudalint
