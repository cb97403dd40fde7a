#pragma once

#include "analysis/execute/Execution.h"
#include "analysis/execute/Threads.h"
#include "gpu/Transactions.h"

namespace cudalint {

/// Counts what each request and each split branch of a run costs.
class CostMeter {
public:
  CostMeter(const Program& program, const Kernel& kernel, const ExecutionPlan& plan);

  void startBlock(const Dim3& place);
  void countRequest(AccessId id, unsigned array, MemorySpace space, const Register& addresses, LaneMask lanes,
                    const Warp& warp);
  void countSegment(SegmentId id, LaneMask lanes, Warp& warp);
  void countBranch(const Segment& segment, LaneMask taken, LaneMask lanes, bool restsOnData, Warp& warp);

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

  void sample(AccessId id, const gpu::WarpRequest& request, gpu::RequestCost cost, unsigned warp);
  void findRowStride(AccessId id, const gpu::WarpRequest& request, unsigned warp);
  void logUses(AccessId id, const gpu::WarpRequest& request, bool isShared, unsigned warp);
  void judgeNeighbours();
  void judgeReuse();

  const Program& program_;
  const Kernel& kernel_;
  const ExecutionPlan& plan_;
  Dim3 place_;
  /// Totals since the first block, or of it while it runs.
  Costs costs_;
  std::optional<Costs> firstBlock_;
  unsigned blocks_ = 0;
  std::vector<History> histories_;
  /// Of the first block.
  std::vector<Use> uses_;
};

} // namespace cudalint
