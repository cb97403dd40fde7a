#include "report/KernelFacts.h"

#include "gpu/Transactions.h"
#include "report/Wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

namespace cudalint::report {
namespace {

gpu::BlockDemand demandOf(const KernelReport& kernel, const LaunchReport& launch) {
  return {.threads = static_cast<unsigned>(std::min<uint64_t>(launch.block.count(), UINT32_MAX)),
          .sharedBytes = llvm::SaturatingAdd(kernel.staticSharedBytes, launch.dynamicSharedBytes),
          .registers = kernel.resources ? kernel.resources->registers : 0};
}

std::string describeLaunch(const LaunchReport& launch, const OutputOptions& options) {
  std::string text = "grid " + launch.grid.str() + ", block " + launch.block.str();
  if (launch.dynamicSharedBytes != 0) text += ", " + byteSize(launch.dynamicSharedBytes) + " dynamic shared";
  if (!launch.position.isValid()) return text + "; not in the source";
  return text + ", at " + displayPosition(launch.position, options);
}

std::string describeLimiter(gpu::OccupancyLimiter limiter, const gpu::BlockDemand& demand) {
  switch (limiter) {
  case gpu::OccupancyLimiter::Warps: return "block size (" + counted(demand.threads, "thread") + ")";
  case gpu::OccupancyLimiter::Blocks: return "the cap on blocks per SM";
  case gpu::OccupancyLimiter::SharedMemory: return "shared memory (" + byteSize(demand.sharedBytes) + ")";
  case gpu::OccupancyLimiter::Registers: return "registers (" + grouped(demand.registers) + " per thread)";
  }
  return "";
}

std::string describeOccupancy(const KernelReport& kernel, const LaunchReport& launch) {
  const gpu::Limits& limits = limitsOf(kernel);
  const gpu::BlockDemand demand = demandOf(kernel, launch);
  const gpu::Occupancy occupancy = gpu::occupancyOf(demand, limits);
  const std::string limiter = describeLimiter(occupancy.limiter, demand);
  if (occupancy.blocksPerSm == 0)
    return llvm::formatv("none: sm_{0} cannot run this block, because of {1}", limits.architecture, limiter);

  std::string text = llvm::formatv(
      "{0} on sm_{1}: {2} of {3} warps, in {4}", percent(occupancy.share), limits.architecture,
      occupancy.warpsPerSm, limits.threadsPerSm / gpu::kWarpSize, counted(occupancy.blocksPerSm, "block"));
  if (occupancy.share < 1) text += ", limited by " + limiter;
  return kernel.resources ? text : text + "; registers not counted";
}

std::string describeResources(const KernelResources& resources) {
  std::string text = counted(resources.registers, "register") + " per thread";
  if (resources.stackBytes != 0) text += ", " + byteSize(resources.stackBytes) + " of stack";
  if (resources.spillStoreBytes == 0 && resources.spillLoadBytes == 0) return text + ", no spills";
  return text + ", spills: " + byteSize(resources.spillStoreBytes) + " stored and " +
         byteSize(resources.spillLoadBytes) + " loaded";
}

std::string describeEstimate(const Estimate& estimate) {
  return llvm::formatv("about {0} on {1}, bound by {2}", durationOf(estimate.microseconds), estimate.card,
                       phraseOf(estimate.bottleneck));
}

std::string describeBusyUnits(const Estimate& estimate) {
  return llvm::formatv("DRAM {0}, L2 {1}, L1 and shared memory {2}, compute {3}", percent(estimate.dramShare),
                       percent(estimate.l2Share), percent(estimate.l1Share), percent(estimate.computeShare));
}

std::string describeRoofline(const RooflinePlace& place) {
  return llvm::formatv(
      "{0} FLOP per byte of DRAM traffic, where the roofs meet at {1}; it reaches {2} of its roof",
      figure(place.intensity), figure(place.ridge), percent(place.share / place.roof()));
}

std::string describeCoverage(const CoverageReport& coverage) {
  return llvm::formatv(
      "{0} of {1} accesses ran{2}; {3} held against a length", coverage.reached, coverage.accesses,
      coverage.dead == 0 ? "" : ", and " + std::to_string(coverage.dead) + " cannot", coverage.sized);
}

void addProofs(const Proofs& proofs, const OutputOptions& options, std::vector<Fact>& facts) {
  facts.push_back({"races", describeProof(proofs.races, options)});
  facts.push_back({"bounds", describeProof(proofs.bounds, options)});
  if (proofs.races.status == ProofStatus::Proved || proofs.bounds.status == ProofStatus::Proved)
    facts.push_back({"given that", llvm::join(proofs.assumptions, "; ")});
}

void addGaps(const KernelReport& kernel, const OutputOptions& options, std::vector<Fact>& facts) {
  constexpr size_t kMostGapsShown = 4;
  const llvm::ArrayRef<GapReport> gaps = kernel.coverage.gaps;
  for (const GapReport& gap : gaps.take_front(kMostGapsShown))
    facts.push_back({"unchecked", gap.reason + (gap.position == kernel.position
                                                    ? ""
                                                    : ", at " + displayPosition(gap.position, options))});
  if (gaps.size() > kMostGapsShown)
    facts.back().text += "; and " + std::to_string(gaps.size() - kMostGapsShown) + " more";
}

} // namespace

std::string describeProof(const Proof& proof, const OutputOptions& options) {
  std::string text(nameOf(proof.status));
  if (!proof.reason.empty()) text += ": " + proof.reason;
  std::vector<std::string> places;
  for (const Position& place : proof.places)
    if (place.isValid() && !llvm::is_contained(places, displayPosition(place, options)))
      places.push_back(displayPosition(place, options));
  if (!places.empty()) text += ", at " + llvm::join(places, " and ");
  return proof.missingCondition.empty() ? text
                                        : text + "; assert(" + proof.missingCondition + ") would prove it";
}

const gpu::Limits& limitsOf(const KernelReport& kernel) {
  return gpu::limitsFor(kernel.architecture != 0 ? kernel.architecture : gpu::kDefaultArchitecture);
}

std::optional<gpu::Occupancy> occupancyOf(const KernelReport& kernel) {
  if (!kernel.launch) return std::nullopt;
  return gpu::occupancyOf(demandOf(kernel, *kernel.launch), limitsOf(kernel));
}

std::optional<RooflinePlace> rooflinePlaceOf(const KernelReport& kernel) {
  if (!kernel.estimate || kernel.estimate->flops <= 0 || kernel.estimate->dramBytes <= 0) return std::nullopt;
  const Estimate& estimate = *kernel.estimate;
  return RooflinePlace{estimate.flops / estimate.dramBytes,
                       estimate.peakFlopsPerSecond / estimate.peakBytesPerSecond,
                       estimate.flops / (estimate.microseconds * 1e-6) / estimate.peakFlopsPerSecond};
}

std::vector<const KernelReport*> slowestFirst(llvm::ArrayRef<KernelReport> kernels) {
  std::vector<const KernelReport*> ranked;
  llvm::append_range(ranked, llvm::make_pointer_range(kernels));
  std::ranges::stable_sort(ranked, std::greater(), [](const KernelReport* kernel) {
    return kernel->estimate ? kernel->estimate->microseconds : 0;
  });
  return ranked;
}

std::vector<Fact> factsOf(const KernelReport& kernel, const OutputOptions& options) {
  std::vector<Fact> facts;
  if (kernel.status != KernelStatus::Analyzed) facts.push_back({nameOf(kernel.status), kernel.reason});
  if (kernel.launch) {
    facts.push_back({"launch", describeLaunch(*kernel.launch, options)});
    if (!kernel.launch->assumption.empty()) facts.push_back({"assumed", kernel.launch->assumption});
    facts.push_back({"occupancy", describeOccupancy(kernel, *kernel.launch)});
  }
  if (kernel.resources) facts.push_back({"resources", describeResources(*kernel.resources)});
  if (kernel.estimate) {
    facts.push_back({"estimate", describeEstimate(*kernel.estimate)});
    facts.push_back({"busy", describeBusyUnits(*kernel.estimate)});
  }
  if (const std::optional<RooflinePlace> place = rooflinePlaceOf(kernel))
    facts.push_back({"roofline", describeRoofline(*place)});
  if (kernel.status == KernelStatus::Skipped) return facts;
  if (kernel.coverage.accesses != 0) facts.push_back({"coverage", describeCoverage(kernel.coverage)});
  addGaps(kernel, options, facts);
  if (kernel.proofs) addProofs(*kernel.proofs, options, facts);
  return facts;
}

} // namespace cudalint::report
