#include "analysis/timing/DemandMeter.h"

#include "analysis/execute/Address.h"

#include <cmath>

namespace cudalint {
namespace {

constexpr unsigned kWidestRequest = 16;
constexpr unsigned kSectorsPerLine = 4;
constexpr double kLinesPerCycle = 4;
/// The busiest bank of 32 lanes that pick at random, on average.
constexpr double kRandomConflict = 3.5;
/// What one block can count on finding in the L1 cache.
constexpr double kL1Bytes = 128 << 10;
constexpr size_t kMostSectorsKept = 1 << 16;
/// With a line for each thread, some are evicted before their other words are read.
constexpr double kLeastMissShareOfRows = 0.25;

/// How many sectors of a range take atomics at one time. Neighbours share a slice of the L2 cache.
double queuesOver(double bytes) {
  constexpr double kQueuesOfLine = 3;
  constexpr double kBytesPerQueue = 170;
  return std::max(std::clamp(bytes / gpu::kSectorBytes, 1.0, kQueuesOfLine), bytes / kBytesPerQueue);
}

bool isContiguous(const gpu::WarpRequest& request) {
  const unsigned first = firstLane(request.active);
  return first + 1 < kLanes && request.addresses[first + 1] - request.addresses[first] <= request.bytes;
}

} // namespace

DemandMeter::DemandMeter(const PreparedKernel& kernel, const RunState& state)
    : kernel_(kernel), state_(state), code_(kernel.facts, kernel.described),
      patterns_(kernel.described.accesses.size()), ofFirstBlock_(state.plan.arrays.size()) {
  for (const Segment& segment : kernel.program.segments)
    segments_.push_back(code_.blocks.lookup(segment.block));
}

void DemandMeter::onBlockStart(const Block& block) {
  const Dim3& grid = state_.plan.grid;
  blocks_.push_back({.isLast = block.place == Dim3{grid.x - 1, grid.y - 1, grid.z - 1},
                     .passes = std::vector<double>(segments_.size()),
                     .accesses = std::vector<AccessDemand>(patterns_.size()),
                     .cyclesByWarp = std::vector<double>(block.warps.size())});
}

void DemandMeter::onSegment(SegmentId id, LaneMask) {
  BlockTally& tally = blocks_[state_.block->index];
  tally.passes[id] += state_.warp->weight;
  tally.cyclesByWarp[state_.warp->index] += state_.warp->weight * segments_[id].serialCycles;
}

void DemandMeter::onAccess(const AccessEvent& event) {
  const Access& access = kernel_.described.accesses[event.id];
  const double weight = state_.warp->weight * code_.keptShares[event.id];
  // A wild pointer leads into no array.
  if (weight == 0 || event.array >= ofFirstBlock_.size()) return;
  const gpu::WarpRequest request{event.addresses.values, event.lanes,
                                 std::min(access.requestBytes, kWidestRequest)};
  const bool isScattered = (event.addresses.tainted & event.lanes) != 0 && !isContiguous(request);
  const double lanes = std::popcount(event.lanes);
  const double words = std::ceil(lanes * request.bytes / (gpu::kBanks * gpu::kBankBytes));
  AccessDemand one{.requests = 1, .wavefronts = words, .idealWavefronts = words};
  patterns_[event.id].array = event.array;
  switch (event.space) {
  case MemorySpace::Global: countGlobal(event, request, one); break;
  case MemorySpace::Shared: {
    const gpu::RequestCost cost =
        gpu::wavefrontsOf(request, access.op == AccessOp::Load && !access.isMatrixRow);
    one.idealWavefronts = cost.ideal;
    one.wavefronts =
        isScattered ? std::max<double>(cost.ideal, kRandomConflict * lanes / kLanes) : cost.actual;
    if (access.op == AccessOp::Atomic && !isScattered)
      one.wavefronts *= lanes / gpu::distinctAddressesOf(request);
    break;
  }
  case MemorySpace::Constant: one.wavefronts = gpu::distinctAddressesOf(request); break;
  case MemorySpace::Local:
    one.sectors = one.idealSectors = words * kSectorsPerLine;
    // The lanes' arrays are interleaved, so lanes with different indices fetch different lines.
    if (access.threadAxes == 0 && !access.hasLoadedIndex) break;
    one.wavefronts *= kRandomConflict;
    one.sectors = words * lanes;
    break;
  }
  AccessDemand& demand = blocks_[state_.block->index].accesses[event.id];
  for (double AccessDemand::* field :
       {&AccessDemand::requests, &AccessDemand::wavefronts, &AccessDemand::idealWavefronts,
        &AccessDemand::sectors, &AccessDemand::idealSectors, &AccessDemand::queued})
    demand.*field += weight * one.*field;
}

void DemandMeter::countGlobal(const AccessEvent& event, const gpu::WarpRequest& request,
                              AccessDemand& demand) {
  const Access& access = kernel_.described.accesses[event.id];
  Pattern& pattern = patterns_[event.id];
  llvm::SmallVector<uint64_t, kLanes> sectors;
  Extent extent;
  forEachLane(request.active, [&](unsigned lane) {
    const uint64_t sector = request.addresses[lane] / gpu::kSectorBytes;
    if (sectors.empty() || sectors.back() != sector) sectors.push_back(sector);
    const int64_t offset = address::offsetOf(request.addresses[lane]);
    extent.cover({offset, offset + request.bytes});
  });
  llvm::sort(sectors);
  sectors.erase(llvm::unique(sectors), sectors.end());
  double lines = 1;
  for (size_t index = 1; index < sectors.size(); ++index)
    lines += sectors[index] / kSectorsPerLine != sectors[index - 1] / kSectorsPerLine ? 1 : 0;

  const bool restsOnData = (event.addresses.tainted & event.lanes) != 0;
  const double distinct = gpu::distinctAddressesOf(request);
  const bool isScattered = restsOnData && distinct > 1 && !isContiguous(request);
  demand.sectors = isScattered ? distinct : static_cast<double>(sectors.size());
  demand.idealSectors = std::ceil(distinct * request.bytes / gpu::kSectorBytes);
  // The cache has the banks of shared memory, and looks up a few lines in a cycle.
  demand.wavefronts = isScattered
                          ? distinct / kLinesPerCycle
                          : std::max<double>(gpu::wavefrontsOf(request, access.op == AccessOp::Load).actual,
                                             lines / kLinesPerCycle);
  demand.idealWavefronts = std::min(demand.wavefronts, std::ceil(demand.idealSectors / kSectorsPerLine));
  if (access.op == AccessOp::Atomic) {
    // The compiler sums integers within the warp, where it sees that the lanes share the address.
    const bool isSummed =
        !access.isFloatingPointSum && !access.isExchange && access.threadAxes == 0 && !restsOnData;
    demand.queued = demand.sectors * (isSummed || isScattered ? 1 : std::popcount(request.active) / distinct);
  }

  pattern.restsOnData |= restsOnData;
  if (!restsOnData) pattern.ofGrid.cover(extent);
  if (state_.block->index != 0) return;
  if (!restsOnData) ofFirstBlock_[event.array].cover(extent);
  const uint64_t address = request.addresses[firstLane(request.active)];
  const uint64_t step = pattern.lastWarp == state_.warp->index && address != pattern.lastAddress
                            ? std::min(address - pattern.lastAddress, pattern.lastAddress - address)
                            : UINT64_MAX;
  pattern.leastStep = std::min(pattern.leastStep, step);
  std::tie(pattern.lastWarp, pattern.lastAddress) = std::pair{state_.warp->index, address};
  pattern.standsForSkippedTurns |= state_.warp->weight > 1;
  if (access.op != AccessOp::Load || sectorsRead_.size() >= kMostSectorsKept) return;
  ++pattern.requests;
  pattern.lines += lines;
  pattern.sectors += static_cast<double>(sectors.size());
  // Made-up indices repeat more than real ones, but a lane that walks on from its own stays in its sector.
  const double scatteredShare = step < gpu::kSectorBytes ? kLeastMissShareOfRows : 1;
  for (const uint64_t sector : sectors) {
    const double share = sectorsRead_.insert(sector).second ? 1 : 0;
    pattern.newSectors += isScattered ? scatteredShare : share;
  }
}

double DemandMeter::missShareOf(AccessId id) const {
  const Pattern& pattern = patterns_[id];
  const Access& access = kernel_.described.accesses[id];
  if (pattern.sectors == 0 || access.isVolatile) return 1;
  if (const std::optional<int64_t> bytes = state_.plan.arrays[pattern.array].bytes;
      pattern.restsOnData && bytes)
    return std::min(pattern.newSectors / pattern.sectors,
                    std::max(0.0, 1 - kL1Bytes / static_cast<double>(*bytes)));
  const double share = pattern.newSectors / pattern.sectors;
  if (!pattern.standsForSkippedTurns || pattern.leastStep >= gpu::kSectorBytes) return share;
  // The turns that were skipped would have used the rest of each sector.
  const double crawling = static_cast<double>(pattern.leastStep) / gpu::kSectorBytes;
  return std::min(share, pattern.lines > pattern.requests * kLanes / 2
                             ? std::max(crawling, kLeastMissShareOfRows)
                             : crawling);
}

/// A block fetches no more of an array than lies between its first and last address, if the cache holds that.
void DemandMeter::capMissesBySpan(Demands& demands, double blocks) const {
  std::vector<double> missed(demands.arrays.size());
  const auto isCached = [&](AccessId id) {
    const Access& access = kernel_.described.accesses[id];
    return access.op == AccessOp::Load && !access.isVolatile && !patterns_[id].restsOnData;
  };
  for (const auto [id, demand] : llvm::enumerate(demands.accesses))
    if (isCached(id)) missed[patterns_[id].array] += demand.sectors * demand.missShare;
  for (const auto [id, demand] : llvm::enumerate(demands.accesses)) {
    const unsigned array = patterns_[id].array;
    const double span = demands.arrays[array].ofBlock;
    if (isCached(id) && span != 0 && span <= kL1Bytes && missed[array] != 0)
      demand.missShare *= std::min(1.0, std::ceil(span / gpu::kSectorBytes) * blocks / missed[array]);
  }
}

Demands DemandMeter::finish() const {
  Demands demands{.accesses = std::vector<AccessDemand>(patterns_.size()),
                  .arrays = std::vector<ArraySpan>(ofFirstBlock_.size())};
  const auto blocks = static_cast<double>(state_.plan.grid.count());
  // The last block is often part empty, so it stands for itself alone.
  const auto others = static_cast<double>(llvm::count_if(blocks_, std::not_fn(&BlockTally::isLast)));
  for (const BlockTally& tally : blocks_) {
    const double times = others == 0    ? blocks
                         : tally.isLast ? 1
                                        : (blocks - (static_cast<double>(blocks_.size()) - others)) / others;
    for (const auto [mix, segment, passes] : llvm::zip(segments_, kernel_.program.segments, tally.passes)) {
      demands.instructions.add(mix, passes * times);
      demands.work += segment.work * passes * times;
    }
    for (const auto [total, part] : llvm::zip(demands.accesses, tally.accesses))
      for (double AccessDemand::* field :
           {&AccessDemand::requests, &AccessDemand::wavefronts, &AccessDemand::idealWavefronts,
            &AccessDemand::sectors, &AccessDemand::idealSectors, &AccessDemand::queued})
        total.*field += times * part.*field;
  }
  if (blocks_.empty()) return demands;
  const std::vector<double>& cycles = blocks_.front().cyclesByWarp;
  if (const double sum = llvm::sum_of(cycles); sum != 0)
    demands.imbalance = *llvm::max_element(cycles) * static_cast<double>(cycles.size()) / sum;

  // An array that data indexes, and whose length is unknown, is taken to be as long as the longest other.
  double longest = 0;
  for (const Pattern& pattern : patterns_)
    longest = std::max(longest, pattern.ofGrid.bytes());
  std::vector<Extent> ofGrid(demands.arrays.size());
  for (const auto [id, demand, pattern] : llvm::enumerate(demands.accesses, patterns_)) {
    const std::optional<int64_t> bytes = state_.plan.arrays[pattern.array].bytes;
    Extent reach = pattern.ofGrid;
    if (pattern.restsOnData) reach.cover({0, bytes.value_or(static_cast<int64_t>(longest))});
    ofGrid[pattern.array].cover(reach);
    demand.missShare = missShareOf(id);
    demand.waitShare = code_.waitShares[id];
    demand.isSparse = pattern.sectors > pattern.requests && pattern.lines == pattern.sectors;
    demand.queued /= queuesOver(reach.bytes());
  }
  for (auto&& [span, grid, block] : llvm::zip(demands.arrays, ofGrid, ofFirstBlock_))
    span = {grid.bytes(), block.bytes()};
  capMissesBySpan(demands, blocks);
  return demands;
}

} // namespace cudalint
