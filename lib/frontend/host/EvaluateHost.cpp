#include "frontend/host/EvaluateHost.h"

#include "frontend/host/LostLaunches.h"
#include "frontend/host/eval/Evaluator.h"
#include "frontend/host/models/ApiModels.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

bool takesWideSize(const clang::FunctionDecl& function) {
  return llvm::any_of(function.parameters(), [&](const clang::ParmVarDecl* parameter) {
    const clang::QualType type = parameter->getType();
    return type->isIntegerType() && function.getASTContext().getIntWidth(type) == 64;
  });
}

/// A run that leaves nothing behind, to learn what the code asks of the tensors that it is given.
TensorUsages tensorUsagesIn(const clang::FunctionDecl& entry, HostProgram& program, uint64_t steps) {
  if (!program.graph.usesTensors()) return {};
  const llvm::SaveAndRestore model(program.model, HostModel());
  HostCoverage coverage;
  HostMachine machine(program.units, program.model, coverage, steps);
  const TensorUsages none;
  ApiModels models(machine, program, EntryMode::ByTypes, none);
  HostEvaluator(machine, models).run(entry);
  return models.tensorUsages();
}

/// Another entry point, or code that was not reached, may have raised a kernel's limit beforehand.
void allowRaisedSharedBytes(HostProgram& program) {
  const bool mayRaiseAny = program.attributesUnknownKernel ||
                           (program.graph.setsAttributes() && program.attributedKernels.empty());
  for (Launch& launch : program.model.launches)
    if (!launch.sharedBytesAllowed && (mayRaiseAny || program.attributedKernels.contains(launch.kernel)))
      launch.sharedBytesAllowed = Term::constant(INT32_MAX, 32);
}

} // namespace

HostEvaluation evaluateHost(const LinkedUnits& units, llvm::ArrayRef<EmittedKernel> kernels,
                            const HostBudget& budget) {
  HostProgram program{units, CallGraph(units)};
  for (const auto [index, kernel] : llvm::enumerate(kernels))
    if (kernel.declaration) program.kernelIndices[kernel.declaration->getCanonicalDecl()] = index;

  HostCoverage coverage;
  uint64_t stepsLeft = budget.perFile;
  const auto run = [&](const clang::FunctionDecl& entry, EntryMode mode) {
    HostCoverage irrelevant;
    const uint64_t steps = std::min(std::max(stepsLeft, budget.leastPerEntry), budget.perEntry);
    const TensorUsages usages = tensorUsagesIn(entry, program, steps);
    HostMachine machine(units, program.model, mode == EntryMode::ByTypes ? irrelevant : coverage, steps);
    ApiModels models(machine, program, mode, usages);
    HostEvaluator(machine, models).run(entry);
    if (mode == EntryMode::Root) program.model.traces.push_back(models.finish(entry));
    stepsLeft -= std::min(stepsLeft, machine.path.stepsSpent());
  };
  for (const auto& [function, node] : program.graph.nodes())
    if (node.usesGpu && !node.isReferenced && node.leadsToOwnUnit) run(*function, EntryMode::Root);
  // Callers in other files that were not followed to their calls say nothing about a function.
  for (const auto& [function, node] : program.graph.nodes())
    if (node.usesGpu && node.isReferenced && node.isOwnEntry && !coverage.functions.contains(function))
      run(*function, EntryMode::Root);
  // Callers come later in a file than what they call, and know more.
  for (const auto& [function, node] : llvm::reverse(program.graph.nodes()))
    if (node.leadsToOwnUnit && !llvm::all_of(node.launches, [&](const auto* launch) {
          return program.reachedLaunches.contains(launch);
        }))
      run(*function, EntryMode::Unreached);
  for (const auto& [function, node] : program.graph.nodes())
    if (node.isReferenced && node.leadsToOwnUnit && !node.launches.empty() && takesWideSize(*function))
      run(*function, EntryMode::ByTypes);

  allowRaisedSharedBytes(program);
  program.model.hasCutLoop =
      llvm::any_of(coverage.cutShort, [&](const clang::Stmt* loop) { return program.graph.usesGpu(*loop); });
  std::vector<LostLaunch> lost = findLostLaunches(program, coverage);
  return {std::move(program.model), std::move(lost)};
}

} // namespace cudalint
