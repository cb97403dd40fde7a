#pragma once

#include "driver/config/Settings.h"
#include "driver/filter/Baseline.h"
#include "driver/filter/Suppressions.h"
#include "driver/fix/Sources.h"
#include "model/LintResult.h"

namespace cudalint {

/// What a run has seen of one of its input files.
struct Coverage {
  /// Its unit was linted without a failure.
  bool isLinted = false;
  /// Every check that ran saw all of it, so that their silence means something.
  bool isComplete = false;
};

/// By absolute path.
using CoverageByFile = std::map<std::string, Coverage>;

/// Decides which findings the user sees: by selection, exclusion, NOLINT comments and baselines.
class Filter {
public:
  /// Fails if a baseline that the request names is broken.
  static llvm::Expected<Filter> open(const LintRequest& request, SettingsFinder& settings, Sources& sources);

  /// Whether a finding in the present text of `sources` is to be fixed.
  bool wantsFixed(const Finding& finding, const CoverageByFile& inputs);

  /// Leaves in `result` what is to be reported, and writes the baseline that the request asks for.
  void apply(LintResult& result, const CoverageByFile& inputs);

private:
  Filter(const LintRequest& request, SettingsFinder& settings, Sources& sources)
      : request_(request), settings_(settings), sources_(sources) {}

  bool isExcluded(const std::string& file, const CoverageByFile& inputs);
  bool isHidden(const Finding& finding, const CoverageByFile& inputs);
  Suppressions& suppressionsOf(const std::string& file);
  void addUnusedSuppressions(LintResult& result, const CoverageByFile& inputs);

  BaselineEntry entryOf(const Finding& finding);
  /// Empty if it is broken, which adds to `failures_`.
  Baseline& baselineAt(const std::string& file);
  /// Of entries that no finding matched, those whose findings are known to be gone.
  std::vector<BaselineEntry> staleEntries(const Baseline& unmatched, const CoverageByFile& inputs);
  void applyBaselines(LintResult& result, const CoverageByFile& inputs);
  void writeBaseline(LintResult& result, const CoverageByFile& inputs);

  const LintRequest& request_;
  SettingsFinder& settings_;
  Sources& sources_;
  /// By canonical path and the hash of the text.
  std::map<std::pair<std::string, uint64_t>, Suppressions> suppressions_;
  std::map<std::string, Baseline> baselines_;
  std::vector<std::string> failures_;
};

} // namespace cudalint
