#include "analysis/timing/Gains.h"

#include "analysis/timing/Cures.h"
#include "gpu/Transactions.h"

#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace cudalint {
namespace {

/// Enough for a launch's own cost not to count.
constexpr double kThreadsOfLargeLaunch = 1 << 24;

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
    item.demand.scaleRequests(factor);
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
  if (cure.kind == Cure::Kind::FillGpu ||
      (workload.blocks >= card.sms * kBlocksPerSmToFill && workload.threadsPerBlock >= gpu::kWarpSize) ||
      !isGridFree)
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
    applyCure(kind, cure, changed, kernel, *run, card);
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
