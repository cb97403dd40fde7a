#pragma once

#include "driver/config/Settings.h"
#include "driver/filter/Coverage.h"
#include "driver/filter/Suppressions.h"
#include "driver/fix/Sources.h"

namespace cudalint {

/// Decides which findings the user sees: by selection, exclusion and NOLINT comments.
class Filter {
public:
  Filter(SettingsFinder& settings, Sources& sources) : settings_(settings), sources_(sources) {}

  /// Whether a finding in the present text of `sources` may be fixed.
  bool allowsFix(const Finding& finding, const CoverageByFile& inputs);

  /// Leaves in `result` what is to be reported, and adds the suppressions that hid nothing.
  void apply(LintResult& result, const CoverageByFile& inputs);

private:
  bool isExcluded(const std::string& file, const CoverageByFile& inputs);
  bool isHidden(const Finding& finding, const CoverageByFile& inputs);
  Suppressions& suppressionsOf(const std::string& file);
  void addUnusedSuppressions(LintResult& result, const CoverageByFile& inputs);

  SettingsFinder& settings_;
  Sources& sources_;
  /// By canonical path and the hash of the text.
  std::map<std::pair<std::string, uint64_t>, Suppressions> suppressions_;
};

} // namespace cudalint
