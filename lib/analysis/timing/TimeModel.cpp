#include "analysis/timing/TimeModel.h"

#include "gpu/Occupancy.h"
#include "gpu/Transactions.h"

#include <cmath>

namespace cudalint {
namespace {

// Measured by tools/calibrate on an H100 and an H200, which are within a tenth of each other. Rates are per
// SM and cycle, and taken to hold for other cards.
constexpr double kL2ReadsPerCycle = 0.85;
constexpr double kL2WritesPerCycle = 0.47;
constexpr double kL2AtomicsPerCycle = 0.3;
constexpr double kCyclesPerQueuedAtomic = 3.5;
constexpr double kCyclesPerBlockStart = 160;
constexpr double kL1Latency = 40;
constexpr double kL2Latency = 330;
constexpr double kDramLatency = 690;

constexpr double kIssuesPerCycle = 4;
/// Dependences and operand fetches leave the busiest pipe idle for the rest of the time.
constexpr double kReachedIssueRate = 0.85;
constexpr double kIntegersPerCycle = 2;
constexpr double kSpecialsPerCycle = 0.5;
constexpr double kL1Bytes = 192 << 10;
constexpr unsigned kUsualRegisters = 32;
constexpr unsigned kMostRegisters = 255;
/// The cache is in two halves, each of which keeps its own copy.
constexpr double kUsableShareOfL2 = 0.5;
/// Units overlap, but not perfectly: two that take equally long take a quarter longer together.
constexpr double kOverlapExponent = 3;
/// A unit that is busy for less of the time is no bottleneck.
constexpr double kBusyShare = 0.6;

struct Traffic {
  double wavefronts = 0;
  double l2Reads = 0;
  double l2Writes = 0;
  double l2Atomics = 0;
  double dramBytes = 0;
  double queued = 0;
  double requests = 0;
  /// Summed over all warps.
  double waitCycles = 0;
};

struct ArrayTraffic {
  double read = 0;
  double written = 0;
  /// With what DRAM fetches beside the sectors that were asked for.
  double fetched = 0;
};

class Model {
public:
  Model(const Workload& workload, const gpu::Card& card) : load_(workload), card_(card) {
    const gpu::Occupancy occupancy =
        gpu::occupancyOf({workload.threadsPerBlock, workload.sharedBytes, workload.registers},
                         gpu::limitsFor(card.architecture));
    const double blocksPerSm = std::ceil(workload.blocks / card.sms);
    residentBlocks_ = std::min<double>(std::max(1U, occupancy.blocksPerSm), blocksPerSm);
    waves_ = blocksPerSm / residentBlocks_;
    busySms_ = workload.blocks / blocksPerSm;
  }

  Estimate run() const {
    const Traffic traffic = trafficOf();
    const InstructionMix& mix = load_.instructions;
    const double compute = std::max({(mix.all + traffic.requests) / kIssuesPerCycle,
                                     mix.singles / card_.singlesPerCycle, mix.doubles / card_.doublesPerCycle,
                                     mix.integers / kIntegersPerCycle, mix.specials / kSpecialsPerCycle});
    const double l1 = traffic.wavefronts + mix.shuffles;
    const double l2 = (traffic.l2Reads / kL2ReadsPerCycle + traffic.l2Writes / kL2WritesPerCycle +
                       traffic.l2Atomics / kL2AtomicsPerCycle) /
                      card_.sms;
    const double dram = traffic.dramBytes / card_.dramBytesPerCycle();
    const double warps =
        load_.blocks * std::ceil(load_.threadsPerBlock / static_cast<double>(gpu::kWarpSize));
    const double perWarp =
        (mix.serialCycles + traffic.waitCycles) / warps * load_.imbalance + kCyclesPerBlockStart;
    const double waiting = std::max({waves_ * perWarp, load_.blocks / busySms_ * kCyclesPerBlockStart,
                                     traffic.queued * kCyclesPerQueuedAtomic});

    double sum = 0;
    for (const double cycles :
         {compute / busySms_ / kReachedIssueRate, l1 / busySms_, std::max(l2, dram), waiting})
      sum += std::pow(cycles, kOverlapExponent);
    const double cycles = std::pow(sum, 1 / kOverlapExponent) + kLaunchMicroseconds * card_.megahertz;
    Estimate estimate{.card = std::string(card_.phrase),
                      .microseconds = cycles / card_.megahertz,
                      .dramShare = dram * gpu::kReachedBandwidth / cycles,
                      .l2Share = l2 / cycles,
                      .l1Share = l1 / card_.sms / cycles,
                      .computeShare = compute / card_.sms / cycles,
                      .flops = load_.flops,
                      .dramBytes = traffic.dramBytes,
                      .peakFlopsPerSecond = card_.peakFlopsPerCycle() * card_.megahertz * 1e6,
                      .peakBytesPerSecond = card_.dramGigabytesPerSecond * 1e9};
    const auto [share, busiest] = std::max(
        {std::pair{std::max(estimate.dramShare, estimate.l2Share), Bottleneck::Memory},
         std::pair{estimate.l1Share, Bottleneck::L1}, std::pair{estimate.computeShare, Bottleneck::Compute}});
    estimate.bottleneck = share >= kBusyShare        ? busiest
                          : load_.blocks < card_.sms ? Bottleneck::SmallGrid
                                                     : Bottleneck::Latency;
    return estimate;
  }

private:
  double missShareOf(const Workload::Item& item) const {
    if (item.space != MemorySpace::Local) return item.demand.missShare;
    return std::max(0.0, 1 - kL1Bytes / (load_.localBytes * load_.threadsPerBlock * residentBlocks_ + 1));
  }

  /// Each byte comes from DRAM once; and again in each wave, if every block ranges over more than the cache
  /// holds.
  double dramReadOf(const ArrayTraffic& traffic, const ArraySpan& span) const {
    const double rounds = span.ofBlock > l2Bytes() ? waves_ : 1;
    return std::min(traffic.fetched, span.ofGrid * rounds);
  }

  double l2Bytes() const { return card_.l2Mebibytes * (1 << 20) * kUsableShareOfL2; }

  Traffic trafficOf() const {
    Traffic total;
    std::vector<ArrayTraffic> arrays(load_.arrays.size());
    bool hasLocalStores = false;
    for (const Workload::Item& item : load_.accesses) {
      const AccessDemand& demand = item.demand;
      total.requests += demand.requests;
      total.wavefronts += demand.wavefronts;
      total.queued = std::max(total.queued, demand.queued);
      const bool isWrittenThrough = item.op != AccessOp::Load;
      hasLocalStores |= isWrittenThrough && item.space == MemorySpace::Local && demand.requests != 0;
      const double sectors = demand.sectors * (isWrittenThrough ? 1 : missShareOf(item));
      (item.op == AccessOp::Load    ? total.l2Reads
       : item.op == AccessOp::Store ? total.l2Writes
                                    : total.l2Atomics) += sectors;
      if (item.space != MemorySpace::Global) continue;
      ArrayTraffic& array = arrays[item.array];
      const double bytes = sectors * gpu::kSectorBytes;
      if (item.op != AccessOp::Load) array.written += bytes;
      if (item.op == AccessOp::Store) continue;
      array.read += bytes;
      array.fetched += demand.isSparse ? 2 * bytes : bytes;
    }
    // The cache does not know that a thread's arrays die with it, and writes them back.
    double written = hasLocalStores ? load_.localBytes * load_.threadsPerBlock * load_.blocks : 0;
    for (const auto [array, span] : llvm::zip(arrays, load_.arrays)) {
      total.dramBytes += dramReadOf(array, span);
      written += std::min(array.written, span.ofGrid);
    }
    // The last of what is written is still in the cache when the kernel ends.
    total.dramBytes += std::max(0.0, written - l2Bytes() / 2);

    for (const Workload::Item& item : load_.accesses) {
      const ArrayTraffic& array = arrays[item.array];
      const double fromDram =
          array.read == 0 ? 0 : std::min(1.0, dramReadOf(array, load_.arrays[item.array]) / array.read);
      const AccessDemand& demand = item.demand;
      // A request waits for its slowest sector.
      const double misses =
          demand.requests == 0
              ? 0
              : std::min(1.0, missShareOf(item) * std::max(1.0, demand.idealSectors / demand.requests / 4));
      const double latency =
          kL1Latency + misses * (kL2Latency - kL1Latency + fromDram * (kDramLatency - kL2Latency));
      total.waitCycles += demand.requests * demand.waitShare * latency + 2 * demand.wavefronts;
    }
    return total;
  }

  const Workload& load_;
  const gpu::Card& card_;
  double residentBlocks_ = 1;
  double waves_ = 1;
  /// Fewer than the card has, if the blocks do not share out evenly.
  double busySms_ = 1;
};

} // namespace

Workload::Workload(const Kernel& kernel, const Run& run)
    : instructions(run.costs->demands.instructions), arrays(run.costs->demands.arrays),
      imbalance(run.costs->demands.imbalance), flops(run.costs->flops),
      blocks(static_cast<double>(run.grid.count())), threadsPerBlock(run.block.count()),
      sharedBytes(run.sharedBytes + kernel.staticSharedBytes) {
  std::set<unsigned> inMemory;
  for (const auto [access, cost, demand] :
       llvm::zip(kernel.accesses, run.costs->accesses, run.costs->demands.accesses)) {
    const MemorySpace space = cost.array != 0 ? run.arrays[cost.array].space : access.space;
    accesses.push_back({demand, space, access.op, cost.array});
    if (space == MemorySpace::Local && demand.requests != 0) inMemory.insert(cost.array);
  }
  double registerBytes = 0;
  for (const auto [index, array] : llvm::enumerate(run.arrays))
    if (array.space == MemorySpace::Local)
      (inMemory.contains(index) ? localBytes : registerBytes) += static_cast<double>(array.bytes.value_or(0));
  // The compiler keeps to what lets one block run.
  const unsigned most =
      std::min(kMostRegisters, gpu::Limits().registersPerSm / std::max(gpu::kWarpSize, threadsPerBlock));
  registers = kernel.resources ? kernel.resources->registers
                               : static_cast<unsigned>(std::min<double>(
                                     most, std::max<double>(kUsualRegisters, 24 + registerBytes / 4)));
}

Estimate estimateOf(const Workload& workload, const gpu::Card& card) { return Model(workload, card).run(); }

} // namespace cudalint
