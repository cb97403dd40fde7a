#include "checks/support/Coalescing.h"

#include "checks/support/Wording.h"
#include "gpu/Transactions.h"

namespace cudalint {
namespace {

/// A stride of two floats is the mildest pattern whose fix was measured to pay.
constexpr double kLeastRatio = 1.9;
constexpr double kLeastExtraSectors = 3.5;
constexpr double kLeastAddresses = 8;
constexpr double kMostUsedShare = 0.55;
/// Storing three or four fields one by one costs little; storing eight costs 4.9 times.
constexpr double kSectorsPerLaneOfCostlyStore = 0.55;
constexpr double kRatioOfCostlyStore = 3.9;
constexpr double kLeastShareOfKernel = 0.04;
/// What a shared wavefront and a floating-point operation take, in sectors.
constexpr double kSectorsPerWavefront = 0.25;
constexpr double kSectorsPerFlop = 1.0 / 512;

std::optional<double> usedShareIfWasteful(const MeasuredAccess& measured) {
  const Access& access = measured.access;
  const AccessCost& cost = measured.cost;
  if (!cost.isMeasured()) return std::nullopt;
  const double ratio = cost.transactions / cost.idealTransactions;
  const int64_t stride = std::abs(cost.laneStride);
  if (ratio < kLeastRatio || cost.perRequest() - cost.idealPerRequest() < kLeastExtraSectors ||
      cost.distinctAddresses < kLeastAddresses * cost.requests ||
      (stride <= access.requestBytes && !hasNarrowRows(measured)))
    return std::nullopt;
  if (cost.usedShare <= kMostUsedShare) return cost.usedShare;
  if (access.op != AccessOp::Load) {
    const bool isCostly =
        cost.transactions > kSectorsPerLaneOfCostlyStore * cost.lanes && ratio >= kRatioOfCostlyStore;
    return isCostly ? std::optional(1 / ratio) : std::nullopt;
  }
  // Each lane works through a stretch of its own, and comes back for the rest of a sector only in later
  // turns.
  const double sharePerTurn = static_cast<double>(std::abs(cost.turnStride)) / gpu::kSectorBytes;
  const bool crawls =
      access.walksFar && stride > gpu::kSectorBytes && sharePerTurn > 0 && sharePerTurn <= kMostUsedShare;
  return crawls ? std::optional(sharePerTurn) : std::nullopt;
}

double effortOf(const Run& run) {
  double sectors = run.costs->flops * kSectorsPerFlop;
  for (const AccessCost& cost : run.costs->accesses)
    sectors += run.arrays[cost.array].space == MemorySpace::Global ? cost.transactions + 4 * cost.dataRequests
                                                                   : cost.transactions * kSectorsPerWavefront;
  return sectors;
}

} // namespace

bool hasNarrowRows(const MeasuredAccess& measured) {
  const Dim3& block = measured.run.block;
  return block.y > 1 && block.x > 1 && block.x * measured.access.requestBytes < gpu::kSectorBytes &&
         std::abs(measured.cost.laneStride) == measured.access.requestBytes;
}

void forEachWastefulLaunch(const CheckContext& context,
                           llvm::function_ref<void(llvm::ArrayRef<Waste>)> visit) {
  std::map<const Run*, std::vector<Waste>> byRun;
  context.forEachMeasuredAccess(MemorySpace::Global, [&](const MeasuredAccess& measured) {
    const std::optional<double> used = usedShareIfWasteful(measured);
    // A few warps are over before bandwidth matters.
    if (!used || measured.run.costs->warps < 2) return;
    const bool walksStructs = std::abs(measured.cost.laneStride) == measured.access.recordBytes;
    const Record* record =
        walksStructs ? context.unit().source.findRecord(measured.access.record, measured.access.recordBytes)
                     : nullptr;
    // A generator's state is cuRAND's to lay out.
    if (walksStructs && llvm::StringRef(measured.access.record).starts_with("curandState")) return;
    // float2 to float4 are fetched in one piece whichever members are used.
    constexpr unsigned kWidestVector = 16;
    if (walksStructs && !record && measured.access.recordBytes <= kWidestVector &&
        measured.access.op == AccessOp::Load)
      return;
    byRun[&measured.run].push_back({measured, *used, record && record->fields.size() > 1 ? record : nullptr});
  });
  context.forEachRun([&](const Kernel&, const Run& run) {
    const auto found = byRun.find(&run);
    if (found == byRun.end()) return;
    std::map<unsigned, double> wastedByArray;
    for (const Waste& waste : found->second)
      wastedByArray[waste.measured.cost.array] +=
          waste.measured.cost.transactions - waste.measured.cost.idealTransactions;
    const double least = kLeastShareOfKernel * effortOf(run);
    for (Waste& waste : found->second)
      waste.matters = wastedByArray[waste.measured.cost.array] >= least;
    if (llvm::any_of(found->second, [](const Waste& waste) { return waste.matters; })) visit(found->second);
  });
}

std::string figureOf(const Waste& waste) {
  const AccessCost& cost = waste.measured.cost;
  const double moved = cost.perRequest() * gpu::kSectorBytes;
  return llvm::formatv("{0} sectors per request where {1} would do: {2} of the {3} bytes moved are used",
                       figure(cost.perRequest()), figure(cost.idealPerRequest()),
                       figure(moved * waste.usedShare), figure(moved));
}

} // namespace cudalint
