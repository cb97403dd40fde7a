#include "driver/UnitRunner.h"

#include "driver/CachedLint.h"
#include "driver/Discovery.h"
#include "driver/Merge.h"
#include "driver/Planning.h"
#include "driver/Resources.h"
#include "driver/Serialization.h"
#include "driver/fix/Fixer.h"
#include "driver/fix/Verdict.h"
#include "frontend/setup/Paths.h"

#include <llvm/ADT/Sequence.h>

namespace cudalint {
namespace {

/// A preamble for each file of a whole tree would cost more time and room than it saves.
constexpr size_t kMostUnitsWithOwnPreambles = 8;
/// For other users of what a fix changes.
constexpr size_t kMostFilesSearched = 500;
constexpr size_t kMostFilesSearchedToFix = 100'000;

void keepNeededFallbacks(Plan& plan, llvm::ArrayRef<LintResult> results) {
  if (plan.fallbacks.empty()) return;
  llvm::StringSet<> filesWithKernels;
  for (const LintResult& result : results)
    for (const KernelReport& kernel : result.kernels)
      filesWithKernels.insert(canonicalPath(kernel.position.file));
  llvm::erase_if(plan.fallbacks, [&](const PlannedUnit& fallback) {
    return filesWithKernels.contains(canonicalPath(fallback.setup.file));
  });
}

LintResult resultOf(const PlannedUnit& unit, llvm::Expected<std::string> answer) {
  llvm::Expected<LintResult> result = answer ? deserialize(*answer) : answer.takeError();
  if (result) return std::move(*result);
  return {.failures = {"cannot lint '" + shortPath(unit.setup.file) +
                       "': " + llvm::toString(result.takeError())}};
}

std::vector<const Check*> withGuardsOfFixes(std::vector<const Check*> checks) {
  for (const Check& check : allChecks()) {
    const auto needsIt = [&](const Check* selected) { return guardsFixesOf(check.name, selected->name); };
    if ((guardsFixes(check.name) || llvm::any_of(checks, needsIt)) && !llvm::is_contained(checks, &check))
      checks.push_back(&check);
  }
  return checks;
}

} // namespace

UnitRunner::UnitRunner(const LintRequest& request, const LintHooks& hooks, SettingsFinder& settings,
                       bool isFixing)
    : request_(request), hooks_(hooks), settings_(settings), isFixing_(isFixing) {
  if (!request.cacheDirectory.empty()) cache_.emplace(absolutePath(request.cacheDirectory));
}

void UnitRunner::execute(Plan plan) {
  if (request_.resources) findCompiler(plan.remarks);
  planning_ = {.remarks = std::move(plan.remarks), .failures = std::move(plan.failures)};
  for (const PlannedUnit& unit : plan.units)
    allFiles_.insert_range(unit.covers);
  tellProgress();

  lintAll(plan.units);
  keepNeededFallbacks(plan, results_);
  lintAll(plan.fallbacks);
  for (const auto [result, settings] : llvm::zip(results_, settingsOfUnits_))
    for (const std::string& file : result.sourceFiles)
      if (!allFiles_.contains(file)) settings_.lend(*settings, file);
}

size_t UnitRunner::fix(FixAction action, Sources& sources, llvm::function_ref<bool(const Finding&)> wanted) {
  llvm::StringSet<> selected;
  for (const Settings* settings : settingsOfUnits_)
    for (const Check* check : settings->checks)
      selected.insert(check->name);
  const auto isWanted = [&](const Finding& finding) {
    return selected.contains(finding.check) && wanted(finding);
  };
  const auto relint = [&](llvm::ArrayRef<size_t> indices, const Overlay& overlay,
                          const Comparison& comparison) {
    return lintInWorkers(indices, overlay, comparison, [](const PlannedUnit&) {});
  };
  OtherUsers otherUsers(request_.plan,
                        action == FixAction::Apply ? kMostFilesSearchedToFix : kMostFilesSearched);
  otherUsers.withdrawDisputedFixes(results_);
  if (action == FixAction::Show) return 0;
  const FixSetting setting{sources, otherUsers, isWanted, relint};
  if (action == FixAction::Rehearse && otherUsers.isComplete()) rehearseFixes(results_, setting);
  const size_t fixes = action == FixAction::Apply ? applyFixes(results_, setting) : 0;
  for (const auto [result, settings] : llvm::zip(results_, settingsOfUnits_))
    llvm::erase_if(result.findings, [&](const Finding& finding) {
      return !llvm::is_contained(settings->checks, findCheck(finding.check));
    });
  return fixes;
}

std::vector<KernelReport> UnitRunner::kernels() const {
  std::vector<KernelReport> all;
  for (const LintResult& result : results_)
    llvm::append_range(all, result.kernels);
  return all;
}

LintResult UnitRunner::finish() {
  results_.insert(results_.begin(), std::move(planning_));
  std::set<std::string> files;
  for (const LintResult& result : results_)
    files.insert(result.sourceFiles.begin(), result.sourceFiles.end());
  for (const PlannedUnit& unit : units_)
    for (const CompileSetup& companion : unit.setup.companions)
      files.insert(companion.file);
  for (const Settings* settings : settingsOfUnits_) {
    for (const Config& config : settings->configs)
      files.insert(config.file);
    if (!settings->baseline.empty()) files.insert(settings->baseline);
  }
  LintResult merged = mergeResults(std::move(results_));
  merged.sourceFiles.assign(files.begin(), files.end());
  merged.leavesAdviceOut = llvm::none_of(settingsOfUnits_, [](const Settings* settings) {
    return llvm::any_of(settings->checks,
                        [](const Check* check) { return check->group == CheckGroup::Advice; });
  });
  return merged;
}

void UnitRunner::findCompiler(std::vector<std::string>& remarks) {
  llvm::Expected<std::string> nvcc = findNvcc(request_.plan.cudaPath);
  if (nvcc)
    nvcc_ = std::move(*nvcc);
  else
    remarks.push_back("no registers or spills: " + llvm::toString(nvcc.takeError()));
}

void UnitRunner::lintAll(llvm::ArrayRef<PlannedUnit> units) {
  const size_t first = units_.size();
  llvm::append_range(units_, units);
  for (const PlannedUnit& unit : units)
    settingsOfUnits_.push_back(&settingsOfUnit(unit, settings_));
  llvm::move(lintInWorkers(llvm::to_vector(llvm::seq(first, units_.size())), {}, {},
                           [&](const PlannedUnit& unit) {
                             doneFiles_.insert_range(unit.covers);
                             tellProgress();
                           }),
             std::back_inserter(results_));
}

std::vector<LintResult> UnitRunner::lintInWorkers(llvm::ArrayRef<size_t> indices, const Overlay& overlay,
                                                  const Comparison& comparison,
                                                  llvm::function_ref<void(const PlannedUnit&)> done) {
  const auto work = [&](size_t task) {
    PlannedUnit unit = units_[indices[task]];
    unit.setup.overlay = overlay;
    unit.setup.programArguments = request_.programArguments;
    unit.setup.kernelGlob = request_.inspection.kernelGlob;
    for (const InputFile& file : request_.unsaved)
      unit.setup.overlay.try_emplace(canonicalPath(absolutePath(file.path)), file.contents.value_or(""));
    if (const auto fixed = overlay.find(canonicalPath(unit.setup.file));
        unit.setup.contents && fixed != overlay.end())
      unit.setup.contents = fixed->second;
    return serialize(lintHere(unit, *settingsOfUnits_[indices[task]], comparison));
  };
  std::vector<LintResult> results(indices.size());
  const auto collect = [&](size_t task, llvm::Expected<std::string> answer) {
    results[task] = resultOf(units_[indices[task]], std::move(answer));
    done(units_[indices[task]]);
  };
  runInWorkers(indices.size(), workerCount(request_.jobs), work, collect, request_.limits);
  return results;
}

LintResult UnitRunner::lintHere(const PlannedUnit& unit, const Settings& settings,
                                const Comparison& comparison) const {
  using enum ParseAids::Effort;
  UnitOptions options{
      .checks = isFixing_ ? withGuardsOfFixes(settings.checks) : settings.checks,
      .launches = settings.launches,
      .sizes = settings.sizes,
      .provesAll = request_.proves,
      .requiredProofs = settings.proofs,
      .card = request_.card,
      .comparison = comparison,
      .cores = static_cast<unsigned>(workerCount(request_.jobs) / units_.size()),
      .limits = request_.limits,
      .aids = {.cache = cache_ ? &*cache_ : nullptr,
               .effort = units_.size() <= kMostUnitsWithOwnPreambles ? LeadingIncludes : Prelude},
      .inspection = request_.inspection};
  llvm::Error trouble =
      nvcc_ ? measureResources(*nvcc_, unit.setup).moveInto(options.resources) : llvm::Error::success();
  LintResult result = lintThroughCache(unit.setup, std::move(options), hooks_.lintUnit);
  if (trouble)
    result.remarks.push_back(shortPath(unit.setup.file) +
                             ": no registers or spills: " + llvm::toString(std::move(trouble)));
  if (unit.isIncluderOnly) restrictTo(result, unit.covers, unit.setup.file);
  return result;
}

void UnitRunner::tellProgress() const {
  if (hooks_.progress) hooks_.progress(doneFiles_.size(), allFiles_.size());
}

} // namespace cudalint
