#pragma once

#include "analysis/detect/Observe.h"
#include "analysis/scenarios/Scenarios.h"

namespace cudalint {

/// One scenario of a launch, and what running it showed.
struct Trial {
  Scenario scenario;
  /// Null if it was not run.
  std::shared_ptr<const Observations> seen;
  Run run;
  std::vector<Evidence> evidence;

  /// Whether it was run, with strides and sizes such that a fault in it means something.
  bool seeksFaults() const { return seen && scenario.seeksFaults(); }
};

} // namespace cudalint
