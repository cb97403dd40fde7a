// Ways to see inside a run: --why-not for users, and the dumps and switches for contributors.
#pragma once

#include "analysis/Options.h"
#include "model/source/Position.h"

#include <optional>
#include <set>

namespace cudalint {

enum class Dump : uint8_t { Ir, Host, Scenarios, Evidence, Coverage, Memory, Stats };

struct Inspection {
  /// Empty for all kernels.
  std::string kernelGlob;
  /// Its column is not used.
  std::optional<Position> whyNot;
  std::set<Dump> dumps;
  std::vector<std::string> disabledRules;
  unsigned dataSeed = 0;

  /// Whether a result that was cached for an ordinary run will do.
  bool isOrdinary() const {
    return kernelGlob.empty() && !whyNot && dumps.empty() && disabledRules.empty() && dataSeed == 0;
  }
  AnalysisOptions analysisOptions() const {
    return {disabledRules, dataSeed,
            whyNot || dumps.contains(Dump::Scenarios) || dumps.contains(Dump::Evidence) ||
                dumps.contains(Dump::Memory)};
  }
};

} // namespace cudalint
