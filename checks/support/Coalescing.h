// When scattered sectors cost time. Sectors per request alone do not tell: loads that together use whole
// sectors are served by the cache, while stores pay for every sector of every request. docs/hardware.md has
// the timings.
#pragma once

#include "checks/CheckContext.h"

namespace cudalint {

struct Waste {
  MeasuredAccess measured;
  /// The share of the fetched bytes that is of use.
  double usedShare = 0;
  /// The struct whose array the lanes walk, if that is the cause.
  const Record* record = nullptr;
  /// Its wasted sectors are a noticeable part of all that the kernel does.
  bool matters = false;
};

/// Calls `visit` with the wasteful accesses of each measured launch, if any of them matters.
void forEachWastefulLaunch(const CheckContext& context,
                           llvm::function_ref<void(llvm::ArrayRef<Waste>)> visit);

/// "32 sectors per request where 4 would do: 128 of 1024 bytes fetched are used"
std::string figureOf(const Waste& waste);

/// Neighbouring lanes take neighbouring elements, but a row of the block is shorter than a sector.
bool hasNarrowRows(const MeasuredAccess& measured);

} // namespace cudalint
