// Reading unwritten shared memory, shuffling from an absent lane and wrapping an index are harmless if the
// value is thrown away. As in LLVM, each gives poison, which spreads through whatever is computed from it and
// counts only once it reaches global memory, an address or a branch.
#pragma once

#include "analysis/execute/Threads.h"

namespace cudalint {

struct Poison {
  enum class Kind : uint8_t { UnwrittenRead, AbsentLane, Overflow };

  Kind kind = Kind::UnwrittenRead;
  /// The access or operation.
  uint32_t id = 0;
  Dim3 block;
  unsigned warp = 0;
  LaneMask lanes = 0;
  /// How far each lane's being there, or its operands, rest on data.
  std::array<DataControl, kLanes> controls{};
  /// The pointer read, the lane read, or the value that did not fit.
  std::array<uint64_t, kLanes> details{};
  uint32_t mask = 0;
  bool isSigned = false;

  /// With no lanes yet.
  static Poison at(Kind kind, uint32_t id, const Block& block, const Warp& warp);
  void restOnData(LaneMask some);
};

class PoisonTable {
public:
  /// Marks the poison's lanes of `result`.
  void add(const Poison& poison, Register& result, LaneMask running);
  const Poison& operator[](PoisonId id) const { return poisons_[id]; }
  /// Some poison was not recorded.
  bool hasOverflowed() const { return hasOverflowed_; }

private:
  std::vector<Poison> poisons_ = std::vector<Poison>(1);
  /// How many each access or operation has given.
  llvm::DenseMap<std::pair<uint32_t, unsigned>, unsigned> counts_;
  bool hasOverflowed_ = false;
};

} // namespace cudalint
