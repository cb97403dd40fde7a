#include "driver/Lint.h"

#include "driver/Discovery.h"
#include "driver/Planning.h"
#include "driver/UnitRunner.h"
#include "driver/filter/BaselineFilter.h"
#include "driver/filter/Filter.h"
#include "frontend/setup/Paths.h"
#include "frontend/setup/SourceText.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

enum class Fixes : uint8_t { None, Safe, All };

std::vector<InputFile> textsOf(const LintRequest& request) {
  std::vector<InputFile> texts = request.buffers;
  llvm::append_range(texts, request.unsaved);
  return texts;
}

bool staysWithin(const Fix& fix, llvm::ArrayRef<InputFile> texts) {
  return llvm::all_of(fix.edits, [&](const Edit& edit) {
    return llvm::any_of(
        texts, [&](const InputFile& text) { return absolutePath(text.path) == edit.range.begin.file; });
  });
}

llvm::Expected<FixResult> carryOut(const LintRequest& request, Fixes fixes, const LintHooks& hooks) {
  llvm::Expected<SettingsFinder> settings = SettingsFinder::open(request);
  if (!settings) return settings.takeError();
  const std::vector<InputFile> texts = textsOf(request);
  Sources sources(texts);
  Filter filter(*settings, sources);
  llvm::Expected<BaselineFilter> baselines = BaselineFilter::open(request, *settings, sources);
  if (!baselines) return baselines.takeError();
  llvm::Expected<Plan> plan = planRun(request, *settings);
  if (!plan) return plan.takeError();

  const FixAction action = fixes != Fixes::None     ? FixAction::Apply
                           : request.rehearsesFixes ? FixAction::Rehearse
                                                    : FixAction::Show;
  UnitRunner run(request, hooks, *settings, action != FixAction::Show);
  run.execute(std::move(*plan));
  const CoverageByFile inputs = run.coverage();
  const std::vector<KernelReport> kernels = request.changes ? run.kernels() : std::vector<KernelReport>();
  const auto isTouched = [&](const Finding& finding) {
    return !request.changes || request.changes->touch(finding, kernels);
  };
  FixResult outcome;
  outcome.fixes = run.fix(action, sources, [&](const Finding& finding) {
    return (fixes != Fixes::Safe || finding.fix->isSafe) &&
           (texts.empty() || staysWithin(*finding.fix, texts)) && filter.allowsFix(finding, inputs) &&
           !baselines->isKnown(finding) && isTouched(finding);
  });

  outcome.remaining = run.finish();
  filter.apply(outcome.remaining, inputs);
  baselines->apply(outcome.remaining, inputs);
  llvm::erase_if(outcome.remaining.findings, std::not_fn(isTouched));
  for (Finding& finding : outcome.remaining.findings)
    sources.locateFix(finding);
  if (fixes == Fixes::None) return outcome;
  for (const std::string& file : sources.staleFiles())
    outcome.remaining.failures.push_back("cannot fix '" + shortPath(file) +
                                         "': it changed while it was being linted");
  outcome.changes = sources.changes();
  return outcome;
}

} // namespace

llvm::Expected<LintResult> lint(const LintRequest& request, const LintHooks& hooks) {
  llvm::Expected<FixResult> outcome = carryOut(request, Fixes::None, hooks);
  if (!outcome) return outcome.takeError();
  return std::move(outcome->remaining);
}

llvm::Expected<FixResult> lintAndFix(const LintRequest& request, bool allowsUnsafe, const LintHooks& hooks) {
  return carryOut(request, allowsUnsafe ? Fixes::All : Fixes::Safe, hooks);
}

OutputOptions outputOptionsFor(const LintRequest& request) {
  const auto read = [&request](llvm::StringRef path) -> std::optional<std::string> {
    for (const InputFile& text : llvm::concat<const InputFile>(request.buffers, request.unsaved))
      if (text.contents && absolutePath(text.path) == path) return decodeSource(*text.contents);
    return llvm::expectedToOptional(readSource(path));
  };
  OutputOptions options{.workingDirectory = absolutePath("."),
                        .resolvedDirectory = canonicalPath(absolutePath(".")),
                        .readSource = read};
  for (const Check& check : allChecks())
    options.checks.push_back({check.name, nameOf(check.group), check.summary, check.explanation});
  return options;
}

std::string defaultCacheDirectory() { return Cache::defaultDirectory(); }

} // namespace cudalint
