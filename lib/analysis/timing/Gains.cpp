#include "analysis/timing/Gains.h"

#include "analysis/timing/TimeModel.h"
#include "gpu/Transactions.h"

#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace cudalint {
namespace {

constexpr unsigned kGoodBlock = 128;
constexpr double kBlocksPerSmToFill = 8;
constexpr double kShufflesPerWarpSum = 5;
constexpr InstructionMix kStepOfWarpSum{.all = 2, .singles = 1, .shuffles = 1, .serialCycles = 28};
/// A warp's sum, and as much again to find its row.
constexpr double kStepsAroundRow = 2 * kShufflesPerWarpSum;
/// Enough for a launch's own cost not to count.
constexpr double kThreadsOfLargeLaunch = 1 << 24;

void scale(AccessDemand& demand, double factor) {
  for (double* count : {&demand.requests, &demand.wavefronts, &demand.idealWavefronts})
    *count *= factor;
}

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

void keepInRegisters(Workload& workload, llvm::ArrayRef<unsigned> sites, const Kernel& kernel) {
  for (const unsigned id : sites) {
    const Workload::Item cured = workload.accesses[id];
    for (const auto [item, access] : llvm::zip(workload.accesses, kernel.accesses))
      if (item.array == cured.array && (item.space == MemorySpace::Local || access.isUpdate))
        item.demand = {};
  }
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
    scale(item.demand, threads / lanes);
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

/// The loops' work stays and is shared among 32 times the warps, each of which repeats the rest.
void giveRowsToWarps(Workload& workload, llvm::ArrayRef<unsigned> sites, const Kernel& kernel) {
  const double warps = workload.blocks * workload.threadsPerBlock;
  double turns = 1;
  for (const auto [item, access] : llvm::zip(workload.accesses, kernel.accesses)) {
    AccessDemand& demand = item.demand;
    if (access.walks)
      turns = std::max(turns, demand.requests * gpu::kWarpSize / warps);
    else
      demand.requests = demand.wavefronts = demand.idealWavefronts = demand.requests * gpu::kWarpSize;
  }
  packLanes(workload, sites);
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
    if (item.space == MemorySpace::Shared) scale(item.demand, 1 - saved);
}

void apply(Cure::Kind kind, const Cure& cure, Workload& workload, const Kernel& kernel, const Run& run,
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
  case Cure::Kind::WarpPerRow: return giveRowsToWarps(workload, cure.sites, kernel);
  case Cure::Kind::Converge:
    return converge(workload, run.costs->branches[cure.sites.front()], run.costs->demands.work);
  }
}

/// A finding on the launch itself may come from a run that did not count costs.
const Run* measuredRunOf(const Kernel& kernel, const Run& run) {
  if (run.costs) return &run;
  const auto found = run.launch ? kernel.measuredRuns.find(*run.launch) : kernel.measuredRuns.end();
  return found == kernel.measuredRuns.end() ? nullptr : &kernel.runs[found->second];
}

bool hasFreeGrid(const Kernel& kernel, const Run& run) {
  return llvm::any_of(kernel.runs, [&](const Run& other) {
    return other.launch == run.launch && other.block == run.block && other.grid != run.grid;
  });
}

void enlargeGrid(Workload& workload, double factor) {
  workload.blocks *= factor;
  workload.instructions.add(InstructionMix(workload.instructions), factor - 1);
  const auto growsWithGrid = [](const ArraySpan& span) { return span.ofGrid > span.ofBlock; };
  for (Workload::Item& item : workload.accesses) {
    scale(item.demand, factor);
    item.demand.sectors *= factor;
    item.demand.idealSectors *= factor;
    if (!growsWithGrid(workload.arrays[item.array])) item.demand.queued *= factor;
  }
  for (ArraySpan& span : workload.arrays)
    if (growsWithGrid(span)) span.ofGrid *= factor;
}

/// A grid that is small only by our choice of sizes would hide every cost behind the launch's own.
/// Returns the words for the sizes at which the gain then holds.
std::string chooseSizes(Workload& workload, const Kernel& kernel, const Run& run, const Cure& cure,
                        const gpu::Card& card) {
  if (run.values.empty() && run.launch) return "";
  const bool isGridFree = !run.launch || hasFreeGrid(kernel, run);
  if (cure.kind == Cure::Kind::FillGpu || workload.blocks >= card.sms * kBlocksPerSmToFill || !isGridFree)
    return "at the sizes assumed, ";
  enlargeGrid(workload, kThreadsOfLargeLaunch / (workload.blocks * workload.threadsPerBlock));
  return "with 16 million threads, ";
}

std::string describe(const Estimate& now, double gain, const std::string& sizes) {
  const std::string time = sizes + "the kernel takes about " + durationOf(now.microseconds);
  if (gain >= kLeastGain) return llvm::formatv("gain: about {0:F1}x on {1}; {2}", gain, now.card, time);
  return llvm::formatv("gain: little on {0}; {1}, and is bound by {2}", now.card, time,
                       phraseOf(now.bottleneck));
}

/// False if the finding is not worth telling.
bool addGain(Finding& finding, const Cure& cure, const Unit& unit, const gpu::Card& card) {
  const Kernel& kernel = unit.kernels[cure.kernel];
  const Run* run = measuredRunOf(kernel, kernel.runs[cure.run]);
  if (!run) return true;
  Workload workload(kernel, *run);
  const std::string sizes = chooseSizes(workload, kernel, *run, cure, card);
  const Estimate now = estimateOf(workload, card);
  const auto timeAfter = [&](Cure::Kind kind) {
    Workload changed = workload;
    apply(kind, cure, changed, kernel, *run, card);
    return std::min(now.microseconds, estimateOf(changed, card).microseconds);
  };
  double cured = timeAfter(cure.kindOfFix.value_or(cure.kind));
  // The sizes may be a test's, so what every launch costs is left out of this.
  const auto gains = [&](double factor) {
    return now.microseconds - kLaunchMicroseconds >= factor * (cured - kLaunchMicroseconds);
  };
  if (!gains(kLeastGain) && finding.fix && finding.fix->needsGain) {
    dropFix(finding);
    cured = timeAfter(cure.kind);
  }
  finding.gain = {now.microseconds / cured, now.microseconds - cured};
  finding.details.push_back(describe(now, finding.gain->factor, sizes));
  return gains(cure.leastGain);
}

} // namespace

std::optional<Estimate> estimateFor(const Kernel& kernel, const gpu::Card& card) {
  const auto measured = llvm::find_if(kernel.runs, [](const Run& run) { return run.costs.has_value(); });
  return measured == kernel.runs.end() ? std::nullopt
                                       : std::optional(estimateOf(Workload(kernel, *measured), card));
}

void addGains(std::vector<Finding>& findings, const Unit& unit, const gpu::Card& card) {
  std::vector<Finding> kept;
  for (Finding& finding : findings)
    if (const std::optional<Cure> cure = std::exchange(finding.cure, std::nullopt);
        !cure || addGain(finding, *cure, unit, card))
      kept.push_back(std::move(finding));
  findings = std::move(kept);
}

} // namespace cudalint
