#include "analysis/detect/CostMeter.h"

#include "analysis/execute/Address.h"

namespace cudalint {
namespace {

constexpr size_t kMostUses = 60'000;
constexpr size_t kMostSamples = 24;
constexpr unsigned kWidestRequest = 16;

int64_t commonestLaneStride(const gpu::WarpRequest& request) {
  llvm::SmallDenseMap<int64_t, unsigned, 32> counts;
  std::pair<unsigned, int64_t> best;
  forEachLane(request.active & request.active >> 1, [&](unsigned lane) {
    const auto stride = static_cast<int32_t>(request.addresses[lane + 1] - request.addresses[lane]);
    if (stride != 0 && ++counts[stride] > best.first) best = {counts[stride], stride};
  });
  return best.second;
}

gpu::WarpRequest widened(gpu::WarpRequest request, unsigned bytes) {
  request.bytes = std::max(request.bytes, bytes);
  for (uint64_t& each : request.addresses)
    each -= each % request.bytes;
  return request;
}

void addScaled(Costs& total, const Costs& part, double factor) {
  for (const auto [sum, each] : llvm::zip(total.accesses, part.accesses))
    for (double AccessCost::* field :
         {&AccessCost::requests, &AccessCost::lanes, &AccessCost::distinctAddresses,
          &AccessCost::transactions, &AccessCost::idealTransactions, &AccessCost::dataRequests,
          &AccessCost::scatteredRequests})
      sum.*field += each.*field * factor;
  for (const auto [sum, each] : llvm::zip(total.branches, part.branches)) {
    for (double BranchCost::* field :
         {&BranchCost::executions, &BranchCost::splits, &BranchCost::interleavedSplits})
      sum.*field += each.*field * factor;
    for (const unsigned side : {0, 1}) {
      sum.work[side] += each.work[side] * factor;
      sum.lanes[side] += each.lanes[side] * factor;
    }
  }
  total.flops += part.flops * factor;
}

} // namespace

CostMeter::CostMeter(const RunState& state)
    : state_(state), kernel_(state.kernel), plan_(state.plan), histories_(kernel_.accesses.size()) {
  costs_.accesses.resize(kernel_.accesses.size());
  costs_.branches.resize(kernel_.operations.size());
}

void CostMeter::onBlockStart(const Block& block) {
  splits_.emplace_back(block.warps.size());
  if (block.rank == 0 && blocks_ != 0 && !firstCluster_) firstCluster_ = costs_;
  if (block.cluster == 0) ++blocksInCluster_;
  ++blocks_;
}

void CostMeter::onAccess(const AccessEvent& event) {
  const auto& [id, op, lanes, addresses, array, space, outside, words, furtherBytes] = event;
  const Warp& warp = *state_.warp;
  const Access& access = kernel_.accesses[id];
  if (access.requestBytes == 0) return;
  AccessCost& cost = costs_.accesses[id];
  cost.array = array;
  cost.requests += warp.weight;
  cost.lanes += warp.weight * std::popcount(lanes);
  cost.control = std::max(cost.control, warp.controls.of(firstLane(lanes)));
  if (space == MemorySpace::Local) return;

  const gpu::WarpRequest request{addresses.values, lanes, std::min(access.requestBytes, kWidestRequest)};
  const bool restsOnData = (addresses.tainted & lanes) != 0;
  const bool countsAddresses = restsOnData || access.op == AccessOp::Atomic || space != MemorySpace::Shared;
  const unsigned distinct = countsAddresses ? gpu::distinctAddressesOf(request) : 0;
  cost.distinctAddresses += warp.weight * distinct;
  if (restsOnData) {
    cost.dataRequests += warp.weight;
    const bool isScattered = distinct > 1 && commonestLaneStride(request) != request.bytes;
    cost.scatteredRequests += isScattered ? warp.weight : 0;
    return;
  }
  const gpu::RequestCost paid =
      space == MemorySpace::Global ? gpu::sectorsOf(request)
      : space == MemorySpace::Shared
          ? gpu::wavefrontsOf(request, access.op == AccessOp::Load && !access.isMatrixRow)
          : gpu::RequestCost{distinct, 1};
  cost.transactions += warp.weight * paid.actual;
  cost.idealTransactions += warp.weight * paid.ideal;
  sample(id, request, paid, warp.index);
  if (cost.rowStride == 0) findRowStride(id, request, warp.index);
  if (state_.block->index == 0 && space != MemorySpace::Constant)
    logUses(id, request, space == MemorySpace::Shared, warp.index);
}

void CostMeter::sample(AccessId id, const gpu::WarpRequest& request, gpu::RequestCost paid, unsigned warp) {
  AccessCost& cost = costs_.accesses[id];
  History& history = histories_[id];
  const uint64_t last = request.addresses[kLanes - 1 - std::countl_zero(request.active)];
  if (history.lastWarp == warp && cost.turnStride == 0)
    cost.turnStride = static_cast<int64_t>(last - history.lastAddress);
  const int64_t offset = address::offsetOf(last);
  cost.lowestOffset = history.lastWarp == kNone ? offset : std::min(cost.lowestOffset, offset);
  const int64_t first =
      std::min(offset, address::offsetOf(request.addresses[std::countr_zero(request.active)]));
  cost.firstOffset = std::min(first, cost.firstOffset.value_or(first));
  cost.highestOffset = std::max(cost.highestOffset, offset);
  history.lastAddress = last;
  history.lastWarp = warp;

  const double ratio = static_cast<double>(paid.actual) / std::max(1U, paid.ideal);
  const bool isWorst = ratio > history.worstRatio;
  if (!isWorst && cost.samples.size() >= kMostSamples) return;
  LaneSample lanes{.active = request.active};
  forEachLane(request.active,
              [&](unsigned lane) { lanes.offsets[lane] = address::offsetOf(request.addresses[lane]); });
  cost.samples.insert(isWorst ? cost.samples.begin() : cost.samples.end(), lanes);
  if (!isWorst) return;
  history.worstRatio = ratio;
  cost.laneStride = commonestLaneStride(request);
}

void CostMeter::findRowStride(AccessId id, const gpu::WarpRequest& request, unsigned warp) {
  std::optional<uint64_t>& origin = histories_[id].origin;
  if (!origin && state_.block->index == 0 && warp == 0 && hasLane(request.active, 0))
    origin = request.addresses[0];
  const bool hasRows = plan_.block.y > 1;
  const uint64_t below = hasRows ? plan_.block.x : 0;
  if (origin && state_.block->place == Dim3{0, hasRows ? 0U : 1U, 0} && warp == below / kLanes &&
      hasLane(request.active, below % kLanes))
    costs_.accesses[id].rowStride = static_cast<int64_t>(request.addresses[below % kLanes] - *origin);
}

void CostMeter::logUses(AccessId id, const gpu::WarpRequest& request, bool isShared, unsigned warp) {
  // One warp shows what a lane does with its neighbouring shared words.
  if (uses_.size() >= kMostUses || (isShared && warp != 0)) return;
  const size_t first = uses_.size();
  forEachLane(request.active, [&](unsigned lane) {
    const uint64_t pointer = request.addresses[lane];
    const Use use{pointer / gpu::kSectorBytes,
                  llvm::maskTrailingOnes<uint32_t>(request.bytes) << pointer % gpu::kSectorBytes,
                  id,
                  static_cast<uint16_t>(isShared ? lane : warp),
                  kernel_.accesses[id].op == AccessOp::Load,
                  isShared};
    if (uses_.size() > first && uses_.back().sector == use.sector && !isShared)
      uses_.back().bytes |= use.bytes;
    else
      uses_.push_back(use);
  });
}

void CostMeter::onSegment(SegmentId id, LaneMask lanes) {
  const Warp& warp = *state_.warp;
  OpenSplits& splits = splitsOfWarp();
  const Segment& segment = state_.program.segments[id];
  costs_.flops += warp.weight * segment.flops * std::popcount(lanes);
  while (!splits.empty() && id >= splits.back().rejoin)
    splits.pop_back();
  for (const OpenSplit& split : splits)
    for (const unsigned side : {0, 1})
      if ((lanes & ~split.sides[side]) == 0)
        costs_.branches[split.branch].work[side] += warp.weight * segment.work;
}

void CostMeter::onBranch(const Segment& segment, LaneMask taken, LaneMask lanes, bool restsOnData) {
  const Warp& warp = *state_.warp;
  OpenSplits& splits = splitsOfWarp();
  BranchCost& cost = costs_.branches[segment.branch];
  cost.executions += warp.weight;
  const bool leavesLoop = segment.edges[0].leavesLoop != kNone || segment.edges[1].leavesLoop != kNone;
  const std::array sides{taken, lanes & ~taken};
  if (restsOnData || leavesLoop || sides[0] == 0 || sides[1] == 0) return;
  if (cost.splits == 0) cost.sampleMask = taken;
  cost.splits += warp.weight;
  const bool isInterleaved = std::popcount(sides[0] & ~(sides[0] << 1)) > 1 && std::popcount(sides[1]) > 1;
  cost.interleavedSplits += isInterleaved ? warp.weight : 0;
  for (const unsigned side : {0, 1})
    cost.lanes[side] += warp.weight * std::popcount(sides[side]);
  if (llvm::none_of(splits, [&](const OpenSplit& split) { return split.branch == segment.branch; }))
    splits.push_back({segment.branch, segment.rejoin, sides});
}

void CostMeter::judgeNeighbours() {
  const auto keyOf = [](const Use& use) { return std::tuple{use.isLoad, use.sector, use.user}; };
  llvm::sort(uses_, [&](const Use& a, const Use& b) { return keyOf(a) < keyOf(b); });
  struct Tally {
    double used = 0;
    double sectors = 0;
    /// Uses whose lane also touches the rest of the aligned 8 bytes, and of the 16.
    std::array<double, 2> filled{};
  };
  std::vector<Tally> tallies(kernel_.accesses.size());
  for (auto first = uses_.begin(); first != uses_.end();) {
    const auto end =
        std::find_if(first, uses_.end(), [&](const Use& use) { return keyOf(use) != keyOf(*first); });
    uint32_t together = 0;
    for (const Use& use : llvm::make_range(first, end))
      together |= use.bytes;
    for (const Use& use : llvm::make_range(first, end)) {
      Tally& tally = tallies[use.access];
      tally.used += std::popcount(together);
      ++tally.sectors;
      for (const auto [index, width] : llvm::enumerate(std::array{8U, kWidestRequest})) {
        const uint32_t chunk = llvm::maskTrailingOnes<uint32_t>(width)
                               << (std::countr_zero(use.bytes) / width * width);
        tally.filled[index] += (together & chunk) == chunk ? 1 : 0;
      }
    }
    first = end;
  }
  constexpr double kNearlyAll = 0.75;
  for (const auto [cost, tally] : llvm::zip(costs_.accesses, tallies)) {
    if (tally.sectors == 0) continue;
    cost.usedShare = tally.used / (tally.sectors * gpu::kSectorBytes);
    cost.mergeableBytes = tally.filled[1] >= kNearlyAll * tally.sectors   ? kWidestRequest
                          : tally.filled[0] >= kNearlyAll * tally.sectors ? 8
                                                                          : 0;
  }
}

// The uses are sorted by sector. Each warp that loads a byte counts once for each time that it does.
void CostMeter::judgeReuse() {
  std::vector<std::pair<double, double>> loadsAndSectors(kernel_.accesses.size());
  for (auto first = uses_.begin(); first != uses_.end();) {
    const auto end = std::find_if(first, uses_.end(), [&](const Use& use) {
      return use.sector != first->sector || use.isLoad != first->isLoad;
    });
    uint32_t distinct = 0;
    double loaded = 0;
    for (const Use& use : llvm::make_range(first, end)) {
      distinct |= use.bytes;
      loaded += std::popcount(use.bytes);
    }
    for (const Use& use : llvm::make_range(first, end)) {
      loadsAndSectors[use.access].first += loaded / std::popcount(distinct);
      ++loadsAndSectors[use.access].second;
    }
    first = end;
  }
  for (const auto [cost, tally] : llvm::zip(costs_.accesses, loadsAndSectors))
    if (tally.second > 0 && cost.distinctAddresses > 0)
      cost.reuse = tally.first / tally.second * cost.lanes / cost.distinctAddresses;
}

Costs CostMeter::finish() {
  addScaled(costs_, Costs(firstCluster_.value_or(costs_)),
            static_cast<double>(plan_.grid.count() - blocks_) / std::max(1U, blocksInCluster_));
  costs_.warps = static_cast<double>(plan_.grid.count()) *
                 static_cast<double>(llvm::divideCeil(plan_.block.count(), kLanes));
  judgeNeighbours();
  judgeReuse();
  for (const auto [cost, access] : llvm::zip(costs_.accesses, kernel_.accesses)) {
    if (cost.samples.empty() || cost.mergeableBytes <= access.requestBytes) continue;
    gpu::WarpRequest request{.active = cost.samples[0].active, .bytes = access.requestBytes};
    llvm::copy(cost.samples[0].offsets, request.addresses.begin());
    const gpu::RequestCost merged =
        gpu::wavefrontsOf(widened(request, cost.mergeableBytes), access.op == AccessOp::Load);
    cost.mergedConflict = static_cast<double>(merged.actual) / merged.ideal;
  }
  return std::move(costs_);
}

} // namespace cudalint
