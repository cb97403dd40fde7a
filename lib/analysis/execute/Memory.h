#pragma once

#include "analysis/execute/RunState.h"

namespace cudalint {

/// The length of a bulk copy, from a count of 32 bits or from the first word of a tensor map.
std::optional<uint64_t> bytesOfCopy(const Register& given, unsigned lane, unsigned bits);

/// Carries out loads, stores and atomics, and announces each. What nothing wrote reads as made-up data, which
/// taints whatever is computed from it.
class Memory {
public:
  explicit Memory(RunState& state);

  /// The shared memory of a new block.
  WordStore newSharedStore() const { return WordStore(sharedWords_); }
  void access(const Step& step, LaneMask lanes);
  /// The next access is a bulk copy's, whose length this step gives.
  void setSpan(const Step& step) { span_ = &step; }
  void mapShared(const Step& step, LaneMask lanes);

  struct Place {
    Block* owner = nullptr;
    uint64_t pointer = 0;
  };
  /// For a pointer into another block's shared memory, that block and its own pointer; else the current one.
  Place placeOf(uint64_t pointer);

  /// Writes that were not run may have changed the array.
  void clobber(unsigned array, LaneMask lanes);
  void clobberGlobalMemory();
  void clobberSharedMemory();

  size_t globalWords() const { return global_.size(); }
  /// Equal for runs that wrote the same values to the same places of global memory.
  uint64_t digest() const;
  const WordStore& globalStore() const { return global_; }
  /// The pointer itself, unless the plan is exact.
  uint64_t stablePlaceOf(uint64_t pointer) const;

private:
  struct ArrayState {
    /// Nothing is kept of a buffer that is only read.
    bool isTracked = false;
    bool isClobbered = false;
    const Storage* storage = nullptr;
    /// Where a shared array of known size lies in its block's store.
    WordId firstWord = kNone;
    /// For a window on a shared array of another block: that array, and the block's rank.
    unsigned behindWindow = 0;
    uint64_t rank = 0;
  };

  /// One lane's part in an access.
  struct LaneAccess {
    const Step& step;
    unsigned lane = 0;
    uint64_t pointer = 0;
    unsigned array = 0;
    bool isShared = false;
    bool hasTaintedAddress = false;
    Block* owner = nullptr;
  };

  struct Datum {
    uint64_t value = 0;
    bool isTainted = false;
    PoisonId poison = 0;
    bool isUnwritten = false;
  };

  void useOperands(const Step& step, LaneMask lanes, MemorySpace space) const;
  bool accessAtOnce(const Step& step, LaneMask lanes);
  bool loadWrittenWords(const Step& step, LaneMask lanes);
  LaneMask accessEachLane(const Step& step, LaneMask lanes);
  LaneAccess laneAccessOf(const Step& step, unsigned lane);
  void accessSpan(const Step& step, const Step& span, unsigned lane);
  unsigned windowOn(unsigned array, uint64_t rank);
  bool isInside(const LaneAccess& access, uint64_t furtherBytes = 0) const;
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
  std::map<std::pair<unsigned, uint64_t>, unsigned> windows_;
  const Step* span_ = nullptr;
  /// Of the access under way: its words, and the lanes that found shared memory unwritten.
  llvm::SmallVector<WordAccess, 0> words_;
  LaneMask unwrittenLanes_ = 0;
};

} // namespace cudalint
