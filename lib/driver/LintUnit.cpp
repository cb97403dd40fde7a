#include "driver/LintUnit.h"

#include "analysis/AnalyzeKernel.h"
#include "analysis/CopyOverruns.h"
#include "checks/CheckContext.h"
#include "driver/Resources.h"
#include "frontend/LoadUnit.h"
#include "model/KernelReports.h"

#include <llvm/IR/Function.h>

namespace cudalint {

LintResult lintUnit(const CompileSetup& setup, const UnitOptions& options) {
  LintResult result;
  llvm::Error error = loadUnit(setup, [&](LoadedUnit& loaded) {
    Unit& unit = loaded.unit;
    analyzeKernels(unit, loaded.lowered, {options.block, options.grid});
    for (const auto [kernel, lowered] : llvm::zip(unit.kernels, loaded.lowered)) {
      if (lowered.function) kernel.resources = findResources(options.resources, lowered.function->getName());
      result.kernels.push_back(reportOf(kernel, unit));
    }
    unit.copyOverruns = findCopyOverruns(unit.host);
    for (const Check* check : options.checks) {
      CheckContext context(*check, unit, result.findings);
      check->run(context);
    }
    mergeFindings(result.findings);
    result.remarks = std::move(loaded.remarks);
    result.sourceFiles = std::move(loaded.sourceFiles);
    result.compileErrors = loaded.compileErrors;
  });
  if (error) result.failures.push_back(setup.file + ": " + llvm::toString(std::move(error)));
  return result;
}

} // namespace cudalint
