#include "driver/LintUnit.h"

#include "analysis/host/CopyOverruns.h"
#include "analysis/host/HostOverflows.h"
#include "analysis/host/StreamHazards.h"
#include "analysis/timing/Gains.h"
#include "checks/CheckContext.h"
#include "driver/Discovery.h"
#include "driver/KernelAnalysis.h"
#include "driver/Resources.h"
#include "driver/inspect/Dumps.h"
#include "driver/inspect/WhyNot.h"
#include "frontend/setup/Paths.h"
#include "model/results/KernelReports.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/Timer.h>

namespace cudalint {
namespace {

void noteRequiredProofs(Kernel& kernel, const UnitOptions& options) {
  for (const RequiredProof& proof : options.requiredProofs) {
    if (!isNamed(kernel.name, proof.kernel)) continue;
    kernel.mustBeRaceFree |= proof.isRaceFree;
    kernel.mustBeInBounds |= proof.isInBounds;
  }
  // The analysis replaces this, unless the kernel is skipped.
  const Proof skipped{ProofStatus::Unknown, "it was not analyzed"};
  if (hintFor(kernel, options).asksForProofs) kernel.proofs = {skipped, skipped};
}

/// A header may offer templates that this file has no use for. They are told of, but fail no run.
void excuseIdleTemplates(LintResult& result, const Unit& unit, const CompileSetup& setup) {
  std::vector<std::string> names;
  for (const Kernel& kernel : unit.kernels)
    if (kernel.isIdleTemplate && canonicalPath(kernel.range.begin.file) != canonicalPath(setup.file))
      names.push_back(kernel.name);
  const size_t before = result.findings.size();
  llvm::erase_if(result.findings, [&](const Finding& finding) {
    return finding.check == "not-analyzed" && llvm::is_contained(names, finding.kernel);
  });
  if (result.findings.size() != before)
    result.remarks.push_back(shortPath(setup.file) +
                             ": not analyzed, as it never instantiates these templates of its headers: " +
                             llvm::join(names, ", "));
}

/// A CUDA file among the companions is a unit itself, and reports what concerns it alone. No fix is offered
/// in a companion, since it would not be tried there.
void leaveToCompanions(std::vector<Finding>& findings, const CompileSetup& setup,
                       llvm::ArrayRef<std::string> ownFiles) {
  if (setup.companions.empty()) return;
  const auto isOwn = [&](const Position& place) { return llvm::is_contained(ownFiles, place.file); };
  llvm::erase_if(findings, [&](const Finding& finding) {
    return !isOwn(finding.range.begin) && finding.range.begin.file.ends_with(".cu") &&
           finding.kernel.empty() &&
           llvm::none_of(finding.notes, [&](const Note& note) { return isOwn(note.position); });
  });
  for (Finding& finding : findings)
    if (finding.fix &&
        !llvm::all_of(finding.fix->edits, [&](const Edit& edit) { return isOwn(edit.range.begin); }))
      finding.fix.reset();
}

/// Seconds of processor time since it was last read.
class Stopwatch {
public:
  double lap() {
    const double now = llvm::TimeRecord::getCurrentTime().getProcessTime();
    return now - std::exchange(last_, now);
  }

private:
  double last_ = llvm::TimeRecord::getCurrentTime().getProcessTime();
};

} // namespace

LintResult lintUnit(const CompileSetup& setup, const UnitOptions& options) {
  LintResult result;
  const Inspection& inspection = options.inspection;
  const auto isWanted = [&](llvm::StringRef kernel) {
    return inspection.kernelGlob.empty() || (!kernel.empty() && isNamed(kernel, inspection.kernelGlob));
  };
  Stopwatch stopwatch;
  const auto examine = [&](LoadedUnit& loaded) {
    Unit& unit = loaded.unit;
    for (const auto [kernel, lowered] : llvm::zip(unit.kernels, loaded.lowered))
      if (!isWanted(kernel.name)) lowered.function = nullptr;
    for (Kernel& kernel : unit.kernels)
      noteRequiredProofs(kernel, options);
    StageTimes times{.frontEnd = stopwatch.lap()};
    const UnitWork work = analyzeKernels(loaded, setup, options);
    result.outcomes = outcomesOf(
        unit, loaded.lowered, [&](const Kernel& kernel) { return hintFor(kernel, options); },
        options.comparison);
    for (Kernel& kernel : unit.kernels)
      if (kernel.proofs && loaded.compileErrors != 0)
        kernel.proofs->assumptions.emplace_back("the host code that does not compile changes no launch");
    times.kernels = stopwatch.lap();
    unit.copyOverruns = findCopyOverruns(unit.host);
    unit.streamHazards = findStreamHazards(unit);
    unit.hostOverflows = findHostOverflows(unit.host, options.sizes);
    times.host = stopwatch.lap();

    const bool isTargetOpen = setup.targets.gpus.empty() && unit.architecture == gpu::kDefaultArchitecture;
    const gpu::Card& card =
        options.card ? *options.card : gpu::cardFor(isTargetOpen ? std::vector<unsigned>() : unit.gpus);
    for (const auto [kernel, lowered] : llvm::zip(unit.kernels, loaded.lowered)) {
      if (lowered.function) kernel.resources = findResources(options.resources, lowered.function->getName());
      if (isWanted(kernel.name))
        result.kernels.emplace_back(reportOf(kernel, unit)).estimate = estimateFor(kernel, card);
    }
    for (const Check* check : options.checks) {
      CheckContext context(*check, unit, result.findings);
      if (check->run) check->run(context);
    }
    llvm::erase_if(result.findings, [&](const Finding& finding) { return !isWanted(finding.kernel); });
    addGains(result.findings, unit, card);
    leaveToCompanions(result.findings, setup, loaded.sourceFiles);
    mergeFindings(result.findings);
    times.checks = stopwatch.lap();

    if (inspection.whyNot) result.explanations = explainLine(unit, *inspection.whyNot);
    for (const Dump what : inspection.dumps)
      llvm::append_range(result.dumps, dump(what, unit, loaded.lowered, work, times));
    result.remarks = std::move(loaded.remarks);
    excuseIdleTemplates(result, unit, setup);
    result.sourceFiles = std::move(loaded.sourceFiles);
    result.unseenFunctions = std::move(loaded.unseenFunctions);
    result.compileErrors = loaded.compileErrors;
  };
  const bool servesProofs = options.provesAll || !options.requiredProofs.empty();
  if (llvm::Error error = loadUnit(setup, examine, options.aids, servesProofs))
    result.failures.push_back(setup.file + ": " + llvm::toString(std::move(error)));
  return result;
}

} // namespace cudalint
