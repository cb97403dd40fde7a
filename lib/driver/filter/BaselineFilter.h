#pragma once

#include "driver/config/Settings.h"
#include "driver/filter/Baseline.h"
#include "driver/filter/Coverage.h"
#include "driver/fix/Sources.h"

namespace cudalint {

/// Holds a run's findings against the baselines of their files, or writes the one that the request asks for.
class BaselineFilter {
public:
  /// Fails if a baseline that the request names is broken.
  static llvm::Expected<BaselineFilter> open(const LintRequest& request, SettingsFinder& settings,
                                             Sources& sources);

  /// For a finding in the present text of `sources`.
  bool isKnown(const Finding& finding);
  /// Leaves in `result` the findings that are new.
  void apply(LintResult& result, const CoverageByFile& inputs);

private:
  BaselineFilter(const LintRequest& request, SettingsFinder& settings, Sources& sources)
      : request_(request), settings_(settings), sources_(sources) {}

  BaselineEntry entryOf(const Finding& finding);
  /// Empty if it is broken, which adds to `failures_`.
  Baseline& baselineAt(const std::string& file);
  /// Of entries that no finding matched, those whose findings are known to be gone.
  std::vector<BaselineEntry> staleEntries(const Baseline& unmatched, const CoverageByFile& inputs);
  void dropKnown(LintResult& result, const CoverageByFile& inputs);
  llvm::Error write(LintResult& result, const CoverageByFile& inputs);

  const LintRequest& request_;
  SettingsFinder& settings_;
  Sources& sources_;
  std::map<std::string, Baseline> baselines_;
  std::vector<std::string> failures_;
};

} // namespace cudalint
