#pragma once

#include <string>
#include <vector>

namespace cudalint {

struct AnalysisOptions {
  std::vector<std::string> disabledRules;
  /// Varies the data that is made up. No finding should change with it.
  unsigned dataSeed = 0;
  /// Give each run its log.
  bool keepsLogs = false;
  /// Also look for the sizes at which code breaks that never claimed to take them.
  bool seeksSizeLimits = false;
};

} // namespace cudalint
