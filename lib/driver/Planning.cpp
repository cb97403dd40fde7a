#include "driver/Planning.h"

#include "driver/Discovery.h"
#include "frontend/setup/Paths.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

struct Inputs {
  std::vector<InputFile> files;
  std::vector<std::string> failures;
  bool areSomeExcluded = false;
};

llvm::Expected<Inputs> inputsOf(const LintRequest& request, SettingsFinder& settings) {
  std::vector<std::string> paths = request.paths;
  bool excludesNamed = request.forcesExclude;
  if (paths.empty() && request.buffers.empty()) {
    paths = {"."};
    excludesNamed |= !request.plan.database.empty();
    if (!request.plan.database.empty())
      if (llvm::Error error = cudaFilesInDatabase(request.plan.database).moveInto(paths)) return error;
  }
  Inputs inputs;
  const auto isLeftOut = [&](const std::string& given) {
    const std::string path = absolutePath(given);
    const bool isExcluded =
        excludesNamed && (settings.excludes(path) ||
                          (llvm::sys::fs::is_directory(path) && settings.excludesEntry(path, true)));
    inputs.areSomeExcluded |= isExcluded;
    return isExcluded;
  };
  llvm::erase_if(paths, isLeftOut);
  DiscoveredFiles found = discoverFiles(paths, [&](llvm::StringRef entry, bool isDirectory) {
    return settings.excludesEntry(entry, isDirectory);
  });

  inputs.failures = std::move(found.failures);
  for (const InputFile& buffer : request.buffers) {
    if (isLeftOut(buffer.path)) continue;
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
  if (shard.count == 1) return;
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

void append(Plan part, Plan& plan) {
  llvm::move(part.units, std::back_inserter(plan.units));
  llvm::move(part.fallbacks, std::back_inserter(plan.fallbacks));
  llvm::append_range(plan.remarks, part.remarks);
  llvm::append_range(plan.failures, part.failures);
}

} // namespace

llvm::Expected<Plan> planRun(const LintRequest& request, SettingsFinder& settings) {
  llvm::Expected<Inputs> inputs = inputsOf(request, settings);
  if (!inputs) return inputs.takeError();
  llvm::MapVector<const Settings*, std::vector<InputFile>> groups;
  for (InputFile& file : inputs->files)
    groups[&settings.ofFile(file.path)].push_back(std::move(file));

  std::optional<Cache> cache;
  if (!request.cacheDirectory.empty()) cache.emplace(absolutePath(request.cacheDirectory));
  Plan plan;
  if (groups.empty()) {
    // A wrong option or config is an error even so.
    groups[&settings.ofDirectory(absolutePath("."))];
    if (inputs->failures.empty() && !inputs->areSomeExcluded)
      plan.remarks.emplace_back("found no CUDA files");
  }
  for (const auto& [common, files] : groups) {
    llvm::Expected<Plan> part = common->failure ? llvm::createStringError(*common->failure)
                                                : planUnits(files, common->plan, cache ? &*cache : nullptr);
    if (!part && groups.size() == 1) return part.takeError();
    if (part)
      append(std::move(*part), plan);
    else
      plan.failures.push_back(llvm::toString(part.takeError()));
  }
  keepShard(plan, request.shard);
  llvm::append_range(plan.failures, inputs->failures);
  return plan;
}

const Settings& settingsOfUnit(const PlannedUnit& unit, SettingsFinder& settings) {
  return settings.ofFile(unit.covers.empty() ? unit.setup.file : unit.covers.front());
}

} // namespace cudalint
