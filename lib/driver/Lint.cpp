// A run finds its files, plans the units that cover them, lints each unit in a worker, and merges the results
// in the plan's order, whatever the order in which the workers ended.
#include "driver/Lint.h"

#include "driver/Discovery.h"
#include "driver/Merge.h"
#include "driver/Resources.h"
#include "driver/Serialization.h"
#include "driver/Workers.h"
#include "driver/fix/Fixer.h"
#include "driver/fix/Verdict.h"
#include "frontend/setup/Paths.h"
#include "frontend/setup/SourceText.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

struct Inputs {
  std::vector<InputFile> files;
  std::vector<std::string> failures;
};

llvm::Expected<std::vector<std::string>> pathsOf(const LintRequest& request) {
  if (!request.paths.empty() || !request.buffers.empty()) return request.paths;
  if (!request.plan.database.empty()) return cudaFilesInDatabase(request.plan.database);
  return std::vector<std::string>{"."};
}

llvm::Expected<Inputs> inputsOf(const LintRequest& request) {
  llvm::Expected<std::vector<std::string>> paths = pathsOf(request);
  if (!paths) return paths.takeError();
  DiscoveredFiles found = discoverFiles(*paths);

  Inputs inputs{.failures = std::move(found.failures)};
  for (const InputFile& buffer : request.buffers) {
    inputs.files.push_back({absolutePath(buffer.path), buffer.contents});
    llvm::erase(found.files, inputs.files.back().path);
  }
  for (std::string& file : found.files)
    inputs.files.push_back({std::move(file)});
  return inputs;
}

/// A unit's slice depends on its relative path alone, so neither other files nor the checkout's place move
/// it.
void keepShard(Plan& plan, Shard shard) {
  const auto isElsewhere = [&](const PlannedUnit& unit) {
    return llvm::xxh3_64bits(shortPath(unit.setup.file)) % shard.count != shard.index - 1;
  };
  // A fallback goes with the includer whose result tells whether it is needed.
  llvm::erase_if(plan.fallbacks, [&](const PlannedUnit& fallback) {
    const auto includer = llvm::find_if(plan.units, [&](const PlannedUnit& unit) {
      return llvm::is_contained(unit.covers, fallback.setup.file);
    });
    return isElsewhere(includer == plan.units.end() ? fallback : *includer);
  });
  llvm::erase_if(plan.units, isElsewhere);
}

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
  return {.failures = {"internal failure on '" + shortPath(unit.setup.file) +
                       "': " + llvm::toString(result.takeError())}};
}

class Run {
public:
  Run(const LintRequest& request, const LintHooks& hooks, std::vector<const Check*> checks)
      : request_(request), hooks_(hooks),
        options_{.checks = std::move(checks), .block = request.block, .grid = request.grid} {}

  void execute(Plan plan) {
    keepShard(plan, request_.shard);
    if (request_.resources) findCompiler(plan.remarks);
    planning_ = {.remarks = std::move(plan.remarks), .failures = std::move(plan.failures)};
    for (const PlannedUnit& unit : plan.units)
      allFiles_.insert_range(unit.covers);
    tellProgress();

    lintAll(plan.units);
    keepNeededFallbacks(plan, results_);
    lintAll(plan.fallbacks);
  }

  size_t fix(Sources& sources, llvm::function_ref<bool(const Finding&)> wanted) {
    return applyFixes(results_, sources, wanted, [&](llvm::ArrayRef<size_t> indices, const Overlay& overlay) {
      std::vector<LintResult> results(indices.size());
      const auto work = [&](size_t index) {
        PlannedUnit unit = units_[indices[index]];
        unit.setup.overlay = overlay;
        return serialize(lintInWorker(unit));
      };
      runInWorkers(indices.size(), jobs(), work, [&](size_t index, llvm::Expected<std::string> answer) {
        results[index] = resultOf(units_[indices[index]], std::move(answer));
      });
      return results;
    });
  }

  LintResult finish(Sources& sources) {
    results_.insert(results_.begin(), std::move(planning_));
    LintResult merged = mergeResults(std::move(results_));
    for (Finding& finding : merged.findings)
      sources.locateFix(finding);
    return merged;
  }

private:
  void findCompiler(std::vector<std::string>& remarks) {
    llvm::Expected<std::string> nvcc = findNvcc(request_.plan.cudaPath);
    if (nvcc)
      nvcc_ = std::move(*nvcc);
    else
      remarks.push_back("no registers or spills: " + llvm::toString(nvcc.takeError()));
  }

  unsigned jobs() const {
    return request_.jobs != 0 ? request_.jobs : llvm::hardware_concurrency().compute_thread_count();
  }

  void lintAll(llvm::ArrayRef<PlannedUnit> units) {
    const size_t first = results_.size();
    results_.resize(first + units.size());
    llvm::append_range(units_, units);
    runInWorkers(
        units.size(), jobs(), [&](size_t index) { return serialize(lintInWorker(units[index])); },
        [&](size_t index, llvm::Expected<std::string> answer) {
          results_[first + index] = resultOf(units[index], std::move(answer));
          doneFiles_.insert_range(units[index].covers);
          tellProgress();
        });
  }

  LintResult lintInWorker(const PlannedUnit& unit) const {
    UnitOptions options = options_;
    llvm::Error trouble =
        nvcc_ ? measureResources(*nvcc_, unit.setup).moveInto(options.resources) : llvm::Error::success();
    LintResult result = hooks_.lintUnit(unit.setup, options);
    if (trouble)
      result.remarks.push_back(shortPath(unit.setup.file) +
                               ": no registers or spills: " + llvm::toString(std::move(trouble)));
    if (unit.isIncluderOnly) restrictTo(result, unit.covers, unit.setup.file);
    return result;
  }

  void tellProgress() const {
    if (hooks_.progress) hooks_.progress(doneFiles_.size(), allFiles_.size());
  }

  const LintRequest& request_;
  const LintHooks& hooks_;
  const UnitOptions options_;
  std::optional<std::string> nvcc_;
  llvm::StringSet<> allFiles_;
  llvm::StringSet<> doneFiles_;
  LintResult planning_;
  std::vector<PlannedUnit> units_;
  std::vector<LintResult> results_;
};

llvm::Expected<Plan> planOf(const LintRequest& request) {
  llvm::Expected<Inputs> inputs = inputsOf(request);
  if (!inputs) return inputs.takeError();
  llvm::Expected<Plan> plan = planUnits(inputs->files, request.plan);
  if (!plan) return plan.takeError();

  if (inputs->files.empty() && inputs->failures.empty()) plan->remarks.emplace_back("found no CUDA files");
  llvm::append_range(plan->failures, inputs->failures);
  return plan;
}

/// A fix is judged by the correctness checks, whether or not they are selected.
std::vector<const Check*> withGuardsOfFixes(std::vector<const Check*> checks) {
  for (const Check& check : allChecks())
    if (guardsFixes(check.name) && !llvm::is_contained(checks, &check)) checks.push_back(&check);
  return checks;
}

bool staysWithin(const Fix& fix, llvm::ArrayRef<InputFile> buffers) {
  return llvm::all_of(fix.edits, [&](const Edit& edit) {
    return llvm::any_of(
        buffers, [&](const InputFile& buffer) { return absolutePath(buffer.path) == edit.range.begin.file; });
  });
}

} // namespace

llvm::Expected<LintResult> lint(const LintRequest& request, const LintHooks& hooks) {
  llvm::Expected<std::vector<const Check*>> checks = selectChecks(request.checks);
  if (!checks) return checks.takeError();
  llvm::Expected<Plan> plan = planOf(request);
  if (!plan) return plan.takeError();
  Run run(request, hooks, std::move(*checks));
  run.execute(std::move(*plan));
  Sources sources(request.buffers);
  return run.finish(sources);
}

llvm::Expected<FixResult> lintAndFix(const LintRequest& request, bool allowsUnsafe, const LintHooks& hooks) {
  llvm::Expected<std::vector<const Check*>> checks = selectChecks(request.checks);
  if (!checks) return checks.takeError();
  llvm::Expected<Plan> plan = planOf(request);
  if (!plan) return plan.takeError();
  Run run(request, hooks, withGuardsOfFixes(*checks));
  run.execute(std::move(*plan));

  const auto isSelected = [&](const Finding& finding) {
    return llvm::is_contained(*checks, findCheck(finding.check));
  };
  Sources sources(request.buffers);
  const size_t fixes = run.fix(sources, [&](const Finding& finding) {
    return isSelected(finding) && (allowsUnsafe || finding.fix->isSafe) &&
           (request.buffers.empty() || staysWithin(*finding.fix, request.buffers));
  });
  LintResult remaining = run.finish(sources);
  llvm::erase_if(remaining.findings, std::not_fn(isSelected));
  for (const std::string& file : sources.staleFiles())
    remaining.failures.push_back("cannot fix '" + shortPath(file) +
                                 "': it changed while it was being linted");
  return FixResult{std::move(remaining), sources.changes(), fixes};
}

OutputOptions outputOptionsFor(const LintRequest& request) {
  const auto read = [&request](llvm::StringRef path) -> std::optional<std::string> {
    for (const InputFile& buffer : request.buffers)
      if (buffer.contents && absolutePath(buffer.path) == path) return decodeSource(*buffer.contents);
    return llvm::expectedToOptional(readSource(path));
  };
  return {.workingDirectory = absolutePath("."), .readSource = read};
}

} // namespace cudalint
