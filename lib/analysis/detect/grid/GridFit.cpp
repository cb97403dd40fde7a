#include "analysis/detect/grid/GridFit.h"

namespace cudalint {

std::optional<int64_t> GridFit::bytesPerItem(AccessId access, unsigned axis) const {
  const Footprint first = trial.seen->footprints.along(access, axis, 0);
  const Footprint second = trial.seen->footprints.along(access, axis, 1);
  if (first.isEmpty() || second.isEmpty()) return std::nullopt;
  const auto divisor = static_cast<int64_t>(trial.run.covers[axis]->divisor);
  // The first block may leave out its first item, and the second its last.
  for (const int64_t distance : {second.lowest - first.lowest, second.highest - first.highest})
    if (distance > 0 && divisor > 0 && distance % divisor == 0) return distance / divisor;
  return 0;
}

bool GridFit::followsItems(AccessId access, unsigned axis) const {
  const Origins& growth = kernel.facts.accesses[access].address.growth;
  if (!trial.run.covers[axis] || !hasAxis(growth.blockAxes(), axis) || growth.threadAxes() == 0) return false;
  const std::optional<int64_t> stride = bytesPerItem(access, axis);
  return stride ? *stride != 0
                : hasAxis(growth.globalIndexAxes(), axis) &&
                      trial.run.covers[axis]->divisor == trial.run.block[axis];
}

std::vector<AnyFault> findMisfits(const GridFit& fit) {
  std::vector<AnyFault> found;
  for (const auto find : {findOvershoots, findDroppedTails, findUnreachedGuards, findWrongStarts})
    find(fit, found);
  return found;
}

} // namespace cudalint
