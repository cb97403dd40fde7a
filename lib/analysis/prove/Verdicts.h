#pragma once

#include "model/results/Faults.h"

#include <set>

namespace cudalint {

/// Why a claim is not proved.
struct Failure {
  std::string reason;
  std::vector<SiteId> sites;
  /// A condition under which it would be: "ld >= cols".
  std::string missingCondition;
};

/// What the solver shows of a kernel under all of its launches. It holds no position, and so outlives an
/// edit.
struct Verdicts {
  std::optional<Failure> races;
  std::optional<Failure> bounds;
  std::vector<std::string> assumptions;
  /// The accesses to shared and local arrays that are not shown to stay within them.
  std::set<AccessId> unbounded;
  /// In the solver's units.
  uint64_t work = 0;
};

} // namespace cudalint
