#pragma once

#include "analysis/detect/Evidence.h"
#include "analysis/detect/Footprints.h"
#include "analysis/execute/PreparedKernel.h"

namespace cudalint {

/// What one run did, and what its observers saw.
struct Observations {
  Trace trace;
  /// None has its premises yet.
  std::vector<AnyFault> sightings;
  Footprints footprints;
  std::optional<Costs> costs;
  /// A digest of what it left in global memory, if that was asked for.
  uint64_t memory = 0;
};

Observations observe(const PreparedKernel& kernel, const ExecutionPlan& plan, bool digestsMemory = false);

} // namespace cudalint
