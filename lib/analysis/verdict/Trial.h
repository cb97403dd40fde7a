#pragma once

#include "analysis/execute/Execution.h"
#include "analysis/sizes/Scenarios.h"

namespace cudalint {

/// One scenario of a launch, what running it showed, and what of that may be claimed.
struct Trial {
  Scenario scenario;
  /// Null if it was not run.
  std::shared_ptr<const Execution> execution;
  Run run;

  /// Whether its strides and sizes are such that a fault in it means something.
  bool judgesFaults() const {
    return execution && scenario.kind != Scenario::Kind::Dense && scenario.kind != Scenario::Kind::Huge;
  }
};

/// All that is known when a launch's trials are judged.
struct Evidence {
  const Kernel& kernel;
  const KernelFacts& facts;
  const HostModel& host;
  const LaunchCase& launchCase;
  llvm::ArrayRef<Trial> trials;
};

} // namespace cudalint
