#include "checks/support/Overruns.h"

#include "checks/support/Wording.h"

#include <llvm/ADT/Sequence.h>

namespace cudalint {

bool lacksAnyGuard(const Overrun& overrun, const Kernel& kernel, const Run& run) {
  if (overrun.bound) return !overrun.bound->isInclusive;
  const Array& array = run.arrays[overrun.array];
  const auto mayOvershoot = [&](unsigned axis) {
    const std::optional<Cover>& cover = run.covers[axis];
    return (kernel.accesses[overrun.event.access].unguardedAxes >> axis & 1) != 0 &&
           (cover ? run.grid[axis] * cover->divisor != cover->items : run.block[axis] > 1);
  };
  // An unsigned index that went below zero lands far past the end.
  const bool isPastEnd = overrun.offset > 0 && overrun.offset - array.bytes.value_or(0) < INT32_MAX;
  return array.space == MemorySpace::Global && isPastEnd && !overrun.impliedBytes &&
         llvm::any_of(llvm::seq(kAxes), mayOvershoot);
}

std::string witnessOf(const Overrun& overrun, const Kernel& kernel, const Run& run) {
  const Array& array = run.arrays[overrun.array];
  const Access& access = kernel.accesses[overrun.event.access];
  const std::string deed = threadName(overrun.event.thread, run) + " " + verbOf(access.op) + " " +
                           elementOf(array, overrun.offset, access);
  if (const std::optional<BrokenBound>& bound = overrun.bound)
    return llvm::formatv("{0} with an index of {1}, when {2} is {3}", deed, bound->index,
                         bound->boundName.empty() ? "its bound" : bound->boundName, bound->bound);
  if (overrun.offset < 0) return deed + ", before the start";
  const int64_t bytes = overrun.impliedBytes.value_or(array.bytes.value_or(0));
  if (array.isDynamicShared)
    return llvm::formatv("{0}, but the launch gives {1} bytes of dynamic shared memory", deed, bytes);
  if (array.extents.size() > 1)
    return llvm::formatv("{0}, but {1} is {2:$[ x ]}", deed, array.name,
                         llvm::make_range(array.extents.begin(), array.extents.end()));
  const std::string width = access.bytes > array.elementBytes && array.elementBytes > 1
                                ? llvm::formatv(" and the {0} bytes from it", access.bytes).str()
                                : "";
  if (array.isScalar || array.elementBytes <= 1 || bytes % array.elementBytes != 0)
    return llvm::formatv("{0}{1}, but {2} has {3} bytes", deed, width, array.name, bytes);
  return llvm::formatv("{0}{1}, but {2} has {3} elements", deed, width, array.name,
                       bytes / array.elementBytes);
}

} // namespace cudalint
