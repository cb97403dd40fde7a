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
    for (const auto [index, lowered] : llvm::enumerate(loaded.lowered)) {
      if (lowered.function) {
        unit.kernels[index].resources = findResources(options.resources, lowered.function->getName());
        analyzeKernel(unit, index, lowered, {options.block, options.grid});
      }
      result.kernels.push_back(reportOf(unit.kernels[index], unit));
    }
    unit.copyOverruns = findCopyOverruns(unit.host);
    for (const Check* check : options.checks) {
      CheckContext context(*check, unit, result.findings);
      check->run(context);
    }
    mergeFindings(result.findings);
    result.remarks = std::move(loaded.remarks);
  });
  if (error) result.failures.push_back(setup.file + ": " + llvm::toString(std::move(error)));
  return result;
}

} // namespace cudalint
