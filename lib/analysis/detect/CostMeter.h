#pragma once

#include "analysis/execute/RunState.h"
#include "gpu/Transactions.h"

namespace cudalint {

/// Counts what each request and each split branch of a run costs.
class CostMeter : public Observer {
public:
  explicit CostMeter(const RunState& state);

  void onBlockStart(const Block& block) override;
  void onAccess(const AccessEvent& event) override;
  bool watchesControlFlow() const override { return true; }
  void onSegment(SegmentId id, LaneMask lanes) override;
  void onBranch(const Segment& segment, LaneMask taken, LaneMask lanes, bool restsOnData) override;

  /// Scales the first block up to stand for all that were not run.
  Costs finish();

private:
  /// The bytes of one sector that one request uses.
  struct Use {
    uint64_t sector = 0;
    uint32_t bytes = 0;
    AccessId access = 0;
    /// The warp for global memory, and the thread for shared memory.
    uint16_t user = 0;
    bool isLoad = false;
    bool isShared = false;
  };

  struct History {
    uint64_t lastAddress = 0;
    /// Of the first thread of the first block.
    std::optional<uint64_t> origin;
    unsigned lastWarp = kNone;
    double worstRatio = 0;
  };

  /// A branch that has split a warp, whose sides have not met again.
  struct OpenSplit {
    OperationId branch = 0;
    SegmentId rejoin = 0;
    std::array<LaneMask, 2> sides{};
  };
  using OpenSplits = llvm::SmallVector<OpenSplit, 2>;

  OpenSplits& splitsOfWarp() { return splits_[state_.block->index][state_.warp->index]; }
  void sample(AccessId id, const gpu::WarpRequest& request, gpu::RequestCost cost, unsigned warp);
  void findRowStride(AccessId id, const gpu::WarpRequest& request, unsigned warp);
  void logUses(AccessId id, const gpu::WarpRequest& request, bool isShared, unsigned warp);
  void judgeNeighbours();
  void judgeReuse();

  const RunState& state_;
  const Kernel& kernel_;
  const ExecutionPlan& plan_;
  Costs costs_;
  /// Of the first block and those that were run together with it.
  std::optional<Costs> firstCluster_;
  unsigned blocksInCluster_ = 0;
  unsigned blocks_ = 0;
  std::vector<History> histories_;
  /// By block and warp.
  std::vector<std::vector<OpenSplits>> splits_;
  /// Of the first block.
  std::vector<Use> uses_;
};

} // namespace cudalint
