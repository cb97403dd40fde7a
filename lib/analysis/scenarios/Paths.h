#pragma once

#include "analysis/execute/ExecutionPlan.h"
#include "analysis/execute/PreparedKernel.h"

namespace cudalint {

/// One side of a branch.
struct BranchSide {
  OperationId branch = 0;
  unsigned successor = 0;

  auto operator<=>(const BranchSide&) const = default;
};

/// Where the runs of one launch have been, and where none can go.
class Paths {
public:
  explicit Paths(const PreparedKernel& kernel);

  void add(const Trace& trace);
  void markDead(BranchSide side) { deadSides_[side.branch] |= 1U << side.successor; }

  bool hasReached(AccessId access) const { return reachedAccesses_[access]; }
  bool hasTaken(BranchSide side) const { return (takenSides_[side.branch] >> side.successor & 1) != 0; }
  uint32_t repeatsOf(uint32_t loop) const { return repeats_[loop]; }

  /// The sides that are not known to be dead and that no run took, of branches that some run got to. First
  /// come those behind which an access has not run; with `alsoAroundBarriers`, then those that decide about a
  /// barrier.
  std::vector<BranchSide> frontier(bool alsoAroundBarriers) const;
  /// By AccessId: whether every way to it leads over a dead side.
  std::vector<bool> deadAccesses() const;

private:
  /// By segment: those that can be got to from the entry over the sides that `sidesOf` gives for each branch.
  std::vector<bool> segmentsOver(llvm::function_ref<unsigned(OperationId)> sidesOf) const;
  SegmentId segmentOf(AccessId access) const;

  const PreparedKernel& kernel_;
  std::vector<bool> reachedAccesses_;
  /// By OperationId, a bit for each successor.
  std::vector<uint8_t> takenSides_;
  std::vector<uint8_t> deadSides_;
  std::vector<uint32_t> repeats_;
};

} // namespace cudalint
