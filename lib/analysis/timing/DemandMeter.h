#pragma once

#include "analysis/execute/Observer.h"
#include "analysis/execute/PreparedKernel.h"
#include "analysis/timing/MachineCode.h"
#include "gpu/Transactions.h"

#include <llvm/ADT/DenseSet.h>

namespace cudalint {

/// Counts what the blocks of a run ask of each unit of a GPU, and scales that up to the whole launch.
class DemandMeter : public Observer {
public:
  DemandMeter(const PreparedKernel& kernel, const RunState& state);

  void onBlockStart(const Block& block) override;
  void onAccess(const AccessEvent& event) override;
  bool watchesControlFlow() const override { return true; }
  void onSegment(SegmentId id, LaneMask lanes) override;

  Demands finish() const;

private:
  struct Extent {
    int64_t first = INT64_MAX;
    int64_t end = INT64_MIN;

    void cover(const Extent& other) { *this = {std::min(first, other.first), std::max(end, other.end)}; }
    double bytes() const { return end > first ? static_cast<double>(end - first) : 0; }
  };

  struct BlockTally {
    bool isLast = false;
    /// Passes of a warp, by segment.
    std::vector<double> passes;
    std::vector<AccessDemand> accesses;
    std::vector<double> cyclesByWarp;
  };

  /// What the first block shows of one access.
  struct Pattern {
    unsigned array = 0;
    double sectors = 0;
    double newSectors = 0;
    double lines = 0;
    double requests = 0;
    /// The least that a warp's address has moved from one request to the next, if it moved.
    uint64_t leastStep = UINT64_MAX;
    uint64_t lastAddress = 0;
    unsigned lastWarp = kNone;
    bool standsForSkippedTurns = false;
    bool restsOnData = false;
    Extent ofGrid;
  };

  void countGlobal(const AccessEvent& event, const gpu::WarpRequest& request, AccessDemand& demand);
  double missShareOf(AccessId id) const;
  void capMissesBySpan(Demands& demands, double blocks) const;

  const PreparedKernel& kernel_;
  const RunState& state_;
  MachineCode code_;
  std::vector<InstructionMix> segments_;
  std::vector<BlockTally> blocks_;
  std::vector<Pattern> patterns_;
  /// By array.
  std::vector<Extent> ofFirstBlock_;
  llvm::DenseSet<uint64_t> sectorsRead_;
};

} // namespace cudalint
