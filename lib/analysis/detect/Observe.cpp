#include "analysis/detect/Observe.h"

#include "analysis/detect/CostMeter.h"
#include "analysis/detect/Detector.h"
#include "analysis/execute/Executor.h"
#include "analysis/timing/DemandMeter.h"

namespace cudalint {
namespace {

/// Where rows lie closer together than the grid is wide, the block that writes where the first one's second
/// row starts is far from it, and would never be picked as a neighbour.
std::set<Dim3> overlappingBlocksOf(const Footprints& footprints, const ExecutionPlan& plan,
                                   const Kernel& kernel) {
  constexpr size_t kMostBlocks = 2;
  std::set<Dim3> places;
  for (const auto [id, access] : llvm::enumerate(kernel.accesses)) {
    const Footprint first = footprints.of(id, {0, 0, 0});
    if (access.op != AccessOp::Store || first.isEmpty()) continue;
    std::array<int64_t, kAxes> distances{};
    for (unsigned axis = 0; axis < kAxes; ++axis)
      if (const Footprint neighbour = footprints.along(id, axis, 1); !neighbour.isEmpty())
        distances[axis] = neighbour.lowest - first.lowest;
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      for (unsigned outer = 0; outer < kAxes && distances[axis] > 0; ++outer) {
        Dim3 place{0, 0, 0};
        place[axis] = distances[outer] / static_cast<int64_t>(plan.block[outer]) / distances[axis];
        if (place[axis] > 1 && place[axis] < plan.grid[axis] - 1 && places.size() < kMostBlocks)
          places.insert(place);
      }
    }
  }
  return places;
}

} // namespace

Observations observe(const PreparedKernel& kernel, const ExecutionPlan& plan, bool digestsMemory) {
  Observations seen;
  Executor executor(kernel.program, kernel.facts, kernel.described, plan);
  FootprintRecorder footprints(executor.state(), seen.footprints);
  if (plan.seeksFaults) executor.addObserver(footprints);
  std::optional<CostMeter> meter;
  if (plan.measuresCosts) executor.addObserver(meter.emplace(executor.state()));
  std::optional<DemandMeter> demands;
  if (plan.measuresCosts) executor.addObserver(demands.emplace(kernel, executor.state()));
  std::vector<std::unique_ptr<Detector>> detectors;
  for (const DetectorKind& kind : allDetectors())
    if (plan.seeksFaults || kind.watchesEveryRun)
      executor.addObserver(*detectors.emplace_back(kind.make(executor.state())));

  for (const PlannedBlock& planned : plan.blocks)
    executor.runBlock(planned);
  for (const Dim3& place : overlappingBlocksOf(seen.footprints, plan, kernel.described))
    executor.runBlock({place, true});
  executor.finish();

  for (const std::unique_ptr<Detector>& detector : detectors) {
    detector->finish();
    llvm::move(detector->sightings(), std::back_inserter(seen.sightings));
  }
  if (meter) seen.costs = meter->finish();
  if (demands) seen.costs->demands = demands->finish();
  if (digestsMemory) seen.memory = executor.memory().digest();
  seen.trace = executor.state().trace;
  return seen;
}

} // namespace cudalint
