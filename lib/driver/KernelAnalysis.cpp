// LLVM's IR is not for several threads, so helpers are processes. They only fill the table of examinations
// that a cache would; the one analysis that counts then runs here, and so gives the same with any number of
// them.
#include "driver/KernelAnalysis.h"

#include "driver/Workers.h"
#include "support/Bytes.h"

namespace cudalint {
namespace {

/// Fewer kernels do not pay for a process.
constexpr size_t kLeastKernelsPerHelper = 3;
/// Kernels differ in cost, so that a core that is done early should find more to do.
constexpr size_t kHelpersPerCore = 4;

/// Neighbours go together. Instantiations share a budget, so each template stays with one helper.
std::vector<size_t> helperOfEachKernel(const Unit& unit, size_t cores) {
  const size_t share =
      std::max(kLeastKernelsPerHelper, llvm::divideCeil(unit.kernels.size(), kHelpersPerCore * cores));
  std::map<Position, size_t> byTemplate;
  std::vector<size_t> chosen;
  chosen.reserve(unit.kernels.size());
  size_t helper = 0;
  size_t given = 0;
  for (const Kernel& kernel : unit.kernels) {
    if (given >= share && !byTemplate.contains(kernel.range.begin))
      std::tie(helper, given) = std::pair{helper + 1, 0};
    chosen.push_back(byTemplate.try_emplace(kernel.range.begin, helper).first->second);
    ++given;
  }
  return chosen;
}

Examinations examineInHelpers(LoadedUnit& loaded, const UnitOptions& options, const AnalysisOptions& asked) {
  if (options.cores < 2) return {};
  const std::vector<size_t> helperOf = helperOfEachKernel(loaded.unit, options.cores);
  const size_t helpers = *std::ranges::max_element(helperOf) + 1;
  if (helpers < 2) return {};
  const auto work = [&](size_t helper) {
    for (const auto [lowered, owner] : llvm::zip(loaded.lowered, helperOf))
      if (owner != helper) lowered.function = nullptr;
    const auto hint = [&](const Kernel& kernel) { return hintFor(kernel, options); };
    Examinations own;
    analyzeUnit(loaded.unit, loaded.lowered, hint, asked, &own);
    return toBytes(own);
  };
  Examinations all;
  // What a helper fails at is done again here, where its failure is the file's.
  const auto collect = [&](size_t, llvm::Expected<std::string> answer) {
    const std::string bytes = llvm::expectedToOptional(std::move(answer)).value_or("");
    Examinations found = fromBytes<Examinations>(bytes).value_or(Examinations());
    all.launches.merge(found.launches);
    all.proofs.merge(found.proofs);
  };
  runInWorkers(helpers, options.cores, work, collect, options.limits);
  return all;
}

} // namespace

LaunchHint hintFor(const Kernel& kernel, const UnitOptions& options) {
  LaunchHint hint{.sizes = options.sizes,
                  .asksForProofs = options.provesAll || kernel.mustBeRaceFree || kernel.mustBeInBounds};
  for (const NamedLaunch& launch : options.launches) {
    if (!isNamed(kernel.name, launch.kernel)) continue;
    if (launch.block) hint.block = launch.block;
    if (launch.grid) hint.grid = launch.grid;
  }
  return hint;
}

UnitWork analyzeKernels(LoadedUnit& loaded, const CompileSetup& setup, const UnitOptions& options) {
  AnalysisOptions asked = options.inspection.analysisOptions();
  asked.seeksSizeLimits = llvm::is_contained(options.checks, findCheck("size-limit"));
  const auto hint = [&](const Kernel& kernel) { return hintFor(kernel, options); };
  if (loaded.lowered.empty() || asked.keepsLogs || !options.inspection.kernelGlob.empty())
    return analyzeUnit(loaded.unit, loaded.lowered, hint, asked, nullptr);

  // A file's examinations are one entry, since an entry for each would flood the cache's directory.
  const Cache* cache = options.aids.cache;
  const std::string key = "examinations" + keyOf(setup) + toBytes(setup.file, asked);
  const std::optional<Cache::Entry> entry = cache ? cache->load(key) : std::nullopt;
  Examinations examinations;
  if (entry)
    examinations = fromBytes<Examinations>(entry->payload).value_or(Examinations());
  else if (options.inspection.dumps.empty())
    examinations = examineInHelpers(loaded, options, asked);
  const bool keepsThem = cache != nullptr || !examinations.launches.empty();
  const UnitWork work =
      analyzeUnit(loaded.unit, loaded.lowered, hint, asked, keepsThem ? &examinations : nullptr);
  const bool hasNews = work.reused != work.examinations || work.reusedProofs != work.proofs;
  if (cache && (hasNews || (!entry && work.examinations != 0))) cache->save(key, "", toBytes(examinations));
  return work;
}

} // namespace cudalint
