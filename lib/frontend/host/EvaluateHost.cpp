#include "frontend/host/EvaluateHost.h"

#include "frontend/host/HiddenLaunches.h"
#include "frontend/host/LostLaunches.h"
#include "frontend/host/eval/Evaluator.h"
#include "frontend/host/models/ApiModels.h"
#include "frontend/index/Spelling.h"
#include "frontend/index/UserFunctions.h"

#include <clang/AST/ASTLambda.h>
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

/// Runs entry points into one model, and shares the file's steps out among them.
class EntryRunner {
public:
  EntryRunner(HostProgram& program, llvm::ArrayRef<EmittedKernel> kernels, const HostBudget& budget)
      : program_(program), budget_(budget), stepsLeft_(budget.perFile) {
    for (const auto [index, kernel] : llvm::enumerate(kernels))
      if (kernel.declaration) program.kernelIndices[kernel.declaration->getCanonicalDecl()] = index;
  }

  void run(const clang::FunctionDecl& entry, EntryMode mode, HostCoverage& coverage) {
    HostModel& model = program_.model;
    const uint64_t steps = std::min(std::max(stepsLeft_, budget_.leastPerEntry), budget_.perEntry);
    const TensorUsages usages = tensorUsagesIn(entry, program_, steps);
    const size_t first = model.launches.size();
    HostMachine machine(program_.units, model, coverage, steps);
    ApiModels models(machine, program_, mode, usages);
    HostEvaluator(machine, models).run(entry);
    if (model.isStrict)
      for (Launch& launch : llvm::drop_begin(model.launches, first))
        machine.store.settleChoices(launch);
    else if (mode == EntryMode::Root)
      model.traces.push_back(models.finish(entry));
    stepsLeft_ -= std::min(stepsLeft_, machine.path.stepsSpent());
  }

  void runRoots(HostCoverage& coverage) {
    for (const auto& [function, node] : program_.graph.nodes())
      if (node.usesGpu && !node.isReferenced && node.leadsToOwnUnit)
        run(*function, EntryMode::Root, coverage);
    // Callers in other files that were not followed to their calls say nothing about a function.
    for (const auto& [function, node] : program_.graph.nodes())
      if (node.usesGpu && node.isReferenced && node.isOwnEntry && !coverage.functions.contains(function))
        run(*function, EntryMode::Root, coverage);
  }

private:
  HostProgram& program_;
  const HostBudget& budget_;
  uint64_t stepsLeft_;
};

/// Adds the function's own launches for any caller. Returns those of them that even this may not cover.
LaunchSites runForAnyCaller(const clang::FunctionDecl& function, llvm::ArrayRef<const clang::CallExpr*> sites,
                            EntryRunner& runner, HostProgram& program) {
  const size_t first = program.model.launches.size();
  program.unresolvedLaunches.clear();
  HostCoverage coverage;
  runner.run(function, EntryMode::Root, coverage);
  std::set<Position> places;
  for (const clang::CallExpr* site : sites)
    places.insert(rangeOf(site->getSourceRange(), program.units.of(*site)).begin);
  for (Launch& launch : llvm::drop_begin(program.model.launches, first))
    launch.isSuperseded |= !places.contains(launch.range.begin);
  LaunchSites uncovered = launchesInHiddenCode(program, coverage);
  uncovered.insert_range(program.unresolvedLaunches);
  uncovered.remove_if([&](const clang::CallExpr* site) { return !llvm::is_contained(sites, site); });
  return uncovered;
}

} // namespace

HostEvaluation evaluateHost(const LinkedUnits& units, llvm::ArrayRef<EmittedKernel> kernels,
                            const HostBudget& budget) {
  HostProgram program{units, CallGraph(units)};
  EntryRunner runner(program, kernels, budget);
  HostCoverage coverage;
  runner.runRoots(coverage);
  // Callers come later in a file than what they call, and know more.
  for (const auto& [function, node] : llvm::reverse(program.graph.nodes()))
    if (node.leadsToOwnUnit && !llvm::all_of(node.launches, [&](const auto* launch) {
          return program.reachedLaunches.contains(launch);
        }))
      runner.run(*function, EntryMode::Unreached, coverage);
  for (const auto& [function, node] : program.graph.nodes())
    if (HostCoverage irrelevant;
        node.isReferenced && node.leadsToOwnUnit && !node.launches.empty() && takesWideSize(*function))
      runner.run(*function, EntryMode::ByTypes, irrelevant);

  allowRaisedSharedBytes(program);
  std::vector<LostLaunch> lost = findLostLaunches(program, coverage);
  return {std::move(program.model), std::move(lost)};
}

StrictHost evaluateHostStrictly(const LinkedUnits& units, llvm::ArrayRef<EmittedKernel> kernels,
                                const HostBudget& budget) {
  HostProgram program{
      .units = units, .graph = CallGraph(units), .model = {.isStrict = true}, .globals = GlobalUses(units)};
  EntryRunner runner(program, kernels, budget);
  HostCoverage coverage;
  runner.runRoots(coverage);
  if (reachOfHiddenCode(program, coverage).callsIndirectly)
    for (const clang::FunctionDecl* callee : program.globals->indirectCallees())
      if (program.graph.usesGpu(*callee) && runsOnHost(*callee))
        runner.run(*units.definitionOf(*callee), EntryMode::Root, coverage);
  for (const clang::FunctionDecl* callee : program.globals->indirectCallees())
    if (clang::isLambdaCallOperator(callee) && callee->getBody()) coverage.hidden.insert(callee->getBody());
  LaunchSites hidden = reachOfHiddenCode(program, coverage).launches;
  hidden.insert_range(program.unresolvedLaunches);
  // One that nothing gets to is proved all the same, or its kernel would be proved of nothing.
  for (const CallGraph::Node& node : llvm::make_second_range(program.graph.nodes()))
    for (const clang::CallExpr* site : node.launches)
      if (!program.reachedLaunches.contains(site)) hidden.insert(site);

  StrictHost host;
  const size_t inSight = program.model.launches.size();
  LaunchSites uncovered = hidden;
  for (const auto& [function, node] : program.graph.nodes()) {
    llvm::SmallVector<const clang::CallExpr*> sites;
    llvm::copy_if(node.launches, std::back_inserter(sites),
                  [&](const auto* site) { return hidden.contains(site); });
    if (sites.empty()) continue;
    uncovered.set_subtract(sites);
    if (node.leadsToOwnUnit) uncovered.insert_range(runForAnyCaller(*function, sites, runner, program));
  }
  for (const clang::CallExpr* site : uncovered)
    for (const unsigned kernel : kernelsLaunchedAt(*site, program))
      host.withHiddenLaunches.insert(kernel);
  const llvm::ArrayRef<Launch> all = program.model.launches;
  host.withHiddenLaunches.merge(kernelsWithCallersOverlaps(all.take_front(inSight), all.drop_front(inSight)));
  host.withHiddenLaunches.merge(program.escapedKernels);
  std::erase_if(program.model.launches, std::mem_fn(&Launch::isSuperseded));
  host.model = std::move(program.model);
  return host;
}

} // namespace cudalint
