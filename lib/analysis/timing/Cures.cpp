#include "analysis/timing/Cures.h"

#include "gpu/Transactions.h"

#include <cmath>

namespace cudalint {
namespace {

constexpr unsigned kGoodBlock = 128;
constexpr double kLineBytes = 128;
/// The turns of a loop whose loads are in flight together, once no store is in their way.
constexpr double kOverlappingTurns = 4;
constexpr double kShufflesPerWarpSum = 5;
constexpr InstructionMix kStepOfWarpSum{.all = 2, .singles = 1, .shuffles = 1, .serialCycles = 28};
/// A warp's sum, and as much again to find its row.
constexpr double kStepsAroundRow = 2 * kShufflesPerWarpSum;

void packLanes(Workload& workload, llvm::ArrayRef<unsigned> sites) {
  for (const unsigned id : sites) {
    Workload::Item& item = workload.accesses[id];
    AccessDemand& demand = item.demand;
    // What went past the L1 cache still does, but for the bytes that no lane wanted.
    if (demand.idealSectors != 0)
      demand.missShare = std::min(1.0, demand.missShare * demand.sectors / demand.idealSectors);
    demand.sectors = demand.idealSectors;
    demand.wavefronts = demand.idealWavefronts;
    demand.isSparse = false;
  }
}

/// With no store left in a loop, its loads overlap, and those that stay in place leave it.
void freeLoads(Workload& workload, const Kernel& kernel, unsigned loop) {
  const auto isInLoop = [&](const Access& access) {
    return access.space == MemorySpace::Global && access.loop == loop;
  };
  for (const auto [item, access] : llvm::zip(workload.accesses, kernel.accesses))
    if (isInLoop(access) && access.op != AccessOp::Load && item.demand.requests != 0) return;
  for (const auto [item, access] : llvm::zip(workload.accesses, kernel.accesses)) {
    if (!isInLoop(access)) continue;
    item.demand.waitShare /= kOverlappingTurns;
    if (!access.walks) item.demand = {};
  }
}

void keepInRegisters(Workload& workload, llvm::ArrayRef<unsigned> sites, const Kernel& kernel) {
  for (const unsigned id : sites) {
    const Workload::Item cured = workload.accesses[id];
    for (const auto [item, access] : llvm::zip(workload.accesses, kernel.accesses))
      if (item.array == cured.array && (item.space == MemorySpace::Local || access.isUpdate))
        item.demand = {};
  }
  if (const Access& total = kernel.accesses[sites.front()]; total.accumulatesInLoop)
    freeLoads(workload, kernel, total.loop);
}

void sumInWarp(Workload& workload, llvm::ArrayRef<unsigned> sites) {
  for (const unsigned id : sites) {
    AccessDemand& demand = workload.accesses[id].demand;
    workload.instructions.add(kStepOfWarpSum, kShufflesPerWarpSum * demand.requests);
    demand.queued /= gpu::kWarpSize;
    demand.wavefronts = demand.idealWavefronts;
  }
}

void fillWarps(Workload& workload) {
  const double threads = workload.threadsPerBlock;
  const double lanes = std::ceil(threads / gpu::kWarpSize) * gpu::kWarpSize;
  workload.instructions.add(InstructionMix(workload.instructions), threads / lanes - 1);
  for (Workload::Item& item : workload.accesses) {
    item.demand.scaleRequests(threads / lanes);
    if (threads < gpu::kWarpSize)
      item.demand.sectors = std::min(item.demand.sectors, std::max(item.demand.idealSectors * threads / lanes,
                                                                   item.demand.sectors * threads / 8));
  }
  workload.threadsPerBlock = std::max(kGoodBlock, static_cast<unsigned>(lanes));
  workload.blocks = std::ceil(workload.blocks * threads / workload.threadsPerBlock);
}

void fillGpu(Workload& workload, const gpu::Card& card) {
  fillWarps(workload);
  workload.blocks = std::max(workload.blocks, card.sms * kBlocksPerSmToFill);
  for (ArraySpan& span : workload.arrays)
    span.ofBlock = 0;
}

/// Lanes take neighbouring turns, and so lie as far apart as those did.
void spreadTurnsOverLanes(AccessDemand& demand, const Access& access, const AccessCost& cost) {
  const auto stride = static_cast<double>(std::abs(cost.turnStride));
  const double sectors = std::min<double>(std::max<double>(stride, access.bytes), gpu::kSectorBytes) *
                         gpu::kWarpSize / gpu::kSectorBytes;
  const bool wasBroadcast = access.threadAxes == 0;
  const double misses = demand.sectors * demand.missShare * (wasBroadcast ? gpu::kWarpSize : 1);
  demand.sectors = demand.requests * sectors;
  demand.missShare = demand.sectors == 0 ? 0 : std::min(1.0, misses / demand.sectors);
  // A whole line apart, they all fall in one bank.
  demand.wavefronts = demand.requests * (stride >= kLineBytes ? gpu::kWarpSize : std::ceil(sectors / 4));
  demand.idealSectors = demand.sectors;
  demand.isSparse = false;
}

/// The loops' work stays and is shared among 32 times the warps, each of which repeats the rest.
void giveRowsToWarps(Workload& workload, const Kernel& kernel, const Run& run) {
  const double warps = workload.blocks * workload.threadsPerBlock;
  double turns = 1;
  for (const auto [item, access, cost] : llvm::zip(workload.accesses, kernel.accesses, run.costs->accesses)) {
    if (!access.walks) {
      item.demand.scaleRequests(gpu::kWarpSize);
      continue;
    }
    turns = std::max(turns, item.demand.requests * gpu::kWarpSize / warps);
    spreadTurnsOverLanes(item.demand, access, cost);
  }
  workload.instructions.add(InstructionMix(workload.instructions),
                            std::ceil(turns / gpu::kWarpSize) * gpu::kWarpSize / turns - 1);
  workload.instructions.add(kStepOfWarpSum, kStepsAroundRow * warps);
  workload.blocks *= gpu::kWarpSize;
  for (ArraySpan& span : workload.arrays)
    if (span.ofBlock < span.ofGrid) span.ofBlock /= gpu::kWarpSize;
}

/// With whole warps on each side, a warp runs one side's instructions instead of both.
void converge(Workload& workload, const BranchCost& branch, double allWork) {
  const double lanes = branch.lanes[0] + branch.lanes[1];
  if (lanes == 0 || allWork == 0) return;
  const double saved =
      std::min(0.9, (branch.work[0] * branch.lanes[1] + branch.work[1] * branch.lanes[0]) / lanes / allWork);
  workload.instructions.add(InstructionMix(workload.instructions), -saved);
  for (Workload::Item& item : workload.accesses)
    if (item.space == MemorySpace::Shared) item.demand.scaleRequests(1 - saved);
}

} // namespace

void applyCure(Cure::Kind kind, const Cure& cure, Workload& workload, const Kernel& kernel, const Run& run,
               const gpu::Card& card) {
  switch (kind) {
  case Cure::Kind::PackLanes: return packLanes(workload, cure.sites);
  case Cure::Kind::KeepInRegisters: return keepInRegisters(workload, cure.sites, kernel);
  case Cure::Kind::SumInWarp: return sumInWarp(workload, cure.sites);
  case Cure::Kind::FillWarps: return fillWarps(workload);
  case Cure::Kind::FillGpu: return fillGpu(workload, card);
  case Cure::Kind::SplitBlocks:
    workload.blocks *= std::exchange(workload.threadsPerBlock, gpu::kWarpSize) / double{gpu::kWarpSize};
    return;
  case Cure::Kind::WarpPerRow: return giveRowsToWarps(workload, kernel, run);
  case Cure::Kind::Converge:
    return converge(workload, run.costs->branches[cure.sites.front()], run.costs->demands.work);
  }
}

} // namespace cudalint
