#pragma once

#include "driver/Lint.h"
#include "driver/config/Settings.h"
#include "driver/filter/Coverage.h"

#include <llvm/ADT/StringSet.h>

namespace cudalint {

enum class FixAction : uint8_t { Show, Rehearse, Apply };

/// Lints a plan's units in workers, and keeps their results in the plan's order, whatever the order in which
/// the workers ended.
class UnitRunner {
public:
  /// `isFixing` also runs the checks that judge a fix, whether or not they are selected.
  UnitRunner(const LintRequest& request, const LintHooks& hooks, SettingsFinder& settings, bool isFixing);

  void execute(Plan plan);
  /// Withdraws the fixes that other files rule out, and tries or applies the rest as far as `action` says.
  /// Returns how many were applied to `sources`.
  size_t fix(FixAction action, Sources& sources, llvm::function_ref<bool(const Finding&)> wanted);
  CoverageByFile coverage() const { return coverageOf(units_, results_, request_); }
  /// The merged results. The runner is spent afterwards.
  LintResult finish();
  /// Of all units, before `finish`.
  std::vector<KernelReport> kernels() const;

private:
  void findCompiler(std::vector<std::string>& remarks);
  void lintAll(llvm::ArrayRef<PlannedUnit> units);
  /// Lints `units_[indices[i]]` for each `i`.
  std::vector<LintResult> lintInWorkers(llvm::ArrayRef<size_t> indices, const Overlay& overlay,
                                        const Comparison& comparison,
                                        llvm::function_ref<void(const PlannedUnit&)> done);
  LintResult lintHere(const PlannedUnit& unit, const Settings& settings, const Comparison& comparison) const;
  void tellProgress() const;

  const LintRequest& request_;
  const LintHooks& hooks_;
  SettingsFinder& settings_;
  bool isFixing_;
  std::optional<Cache> cache_;
  std::optional<std::string> nvcc_;
  llvm::StringSet<> allFiles_;
  llvm::StringSet<> doneFiles_;
  LintResult planning_;
  std::vector<PlannedUnit> units_;
  std::vector<const Settings*> settingsOfUnits_;
  std::vector<LintResult> results_;
};

} // namespace cudalint
