#include "driver/LintUnit.h"

#include "analysis/AnalyzeKernel.h"
#include "analysis/CopyOverruns.h"
#include "checks/CheckContext.h"
#include "driver/Resources.h"
#include "frontend/LoadUnit.h"
#include "model/KernelReports.h"

#include <llvm/IR/Function.h>
#include <llvm/Support/GlobPattern.h>

namespace cudalint {
namespace {

LaunchHint hintFor(llvm::StringRef kernel, llvm::ArrayRef<NamedLaunch> launches) {
  LaunchHint hint;
  for (const NamedLaunch& launch : launches) {
    const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(launch.kernel));
    if (!glob || !(glob->match(kernel) || glob->match(kernel.split('<').first))) continue;
    if (launch.block) hint.block = launch.block;
    if (launch.grid) hint.grid = launch.grid;
  }
  return hint;
}

} // namespace

LintResult lintUnit(const CompileSetup& setup, const UnitOptions& options) {
  LintResult result;
  const auto examine = [&](LoadedUnit& loaded) {
    Unit& unit = loaded.unit;
    analyzeKernels(unit, loaded.lowered,
                   [&](const Kernel& kernel) { return hintFor(kernel.name, options.launches); });
    for (const auto [kernel, lowered] : llvm::zip(unit.kernels, loaded.lowered)) {
      if (lowered.function) kernel.resources = findResources(options.resources, lowered.function->getName());
      result.kernels.push_back(reportOf(kernel, unit));
    }
    unit.copyOverruns = findCopyOverruns(unit.host);
    for (const Check* check : options.checks) {
      CheckContext context(*check, unit, result.findings);
      if (check->run) check->run(context);
    }
    mergeFindings(result.findings);
    result.remarks = std::move(loaded.remarks);
    result.sourceFiles = std::move(loaded.sourceFiles);
    result.unseenFunctions = std::move(loaded.unseenFunctions);
    result.compileErrors = loaded.compileErrors;
  };
  if (llvm::Error error = loadUnit(setup, examine, options.aids))
    result.failures.push_back(setup.file + ": " + llvm::toString(std::move(error)));
  return result;
}

} // namespace cudalint
