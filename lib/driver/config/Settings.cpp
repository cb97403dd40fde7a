#include "driver/config/Settings.h"

#include "frontend/setup/Paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

namespace path = llvm::sys::path;

/// A path starts at the file that spells it, and may lead up from there. A bare name matches anywhere below
/// that file, and below `root`, so that it also serves the configs that extend this one.
void addPattern(llvm::StringRef pattern, const Config& config, llvm::StringRef root, GitIgnore& rules) {
  const std::string negation = pattern.consume_front("!") ? "!" : "";
  llvm::StringRef directory = path::parent_path(config.file);
  if (!pattern.rtrim('/').contains('/')) {
    for (const llvm::StringRef start : {directory, root})
      rules.add(start, negation + pattern.str());
    return;
  }
  if (isWithin(pattern, directory)) pattern.consume_front(directory);
  pattern.consume_front("./");
  while (pattern.consume_front("../"))
    directory = path::parent_path(directory);
  rules.add(directory, negation + "/" + pattern.str());
}

void apply(const Config& config, llvm::StringRef root, Settings& settings) {
  for (const std::string& pattern : config.exclude)
    addPattern(pattern, config, root, settings.exclude);
  for (const PerFileIgnore& ignore : config.perFileIgnores)
    addPattern(ignore.pattern, config, root,
               settings.perFileIgnores.emplace_back(GitIgnore(), ignore.checks).first);
  settings.plan.configFlags.push_back({path::parent_path(config.file).str(), "", config.flags});
  if (config.architecture) settings.plan.architecture = config.architecture;
  if (!config.database.empty()) settings.plan.database = config.database;
  if (!config.baseline.empty()) settings.baseline = config.baseline;
  llvm::append_range(settings.launches, config.launches);
  llvm::append_range(settings.proofs, config.proofs);
  for (const StatedSize& size : config.sizes) {
    llvm::erase_if(settings.sizes, [&](const StatedSize& earlier) {
      return earlier.scope == size.scope && earlier.name == size.name;
    });
    settings.sizes.push_back(size);
  }
}

void apply(const LintRequest& request, Settings& settings) {
  settings.plan.flags = request.plan.flags;
  settings.plan.cudaPath = request.plan.cudaPath;
  if (request.card) settings.plan.architecture = Architecture{request.card->architecture};
  if (request.plan.architecture) settings.plan.architecture = request.plan.architecture;
  if (!request.plan.database.empty()) settings.plan.database = request.plan.database;
  if (!request.baseline.empty()) settings.baseline = absolutePath(request.baseline);
  if (request.block || request.grid) settings.launches.push_back({"*", request.block, request.grid});
}

llvm::Expected<Settings> settingsOf(const std::string& file, const LintRequest& request) {
  Settings settings;
  if (!file.empty())
    if (llvm::Error error = loadConfigs(file).moveInto(settings.configs)) return error;
  const std::string root = request.config.empty() ? path::parent_path(file).str() : absolutePath(".");
  std::vector<CheckSelection> selections;
  for (const Config& config : settings.configs) {
    apply(config, root, settings);
    selections.push_back(config.checks);
  }
  apply(request, settings);
  selections.push_back(request.checks);
  if (llvm::Error error = selectChecks(selections).moveInto(settings.checks)) return error;
  return settings;
}

} // namespace

bool Settings::reports(const Check& check, llvm::StringRef file) const {
  return llvm::is_contained(checks, &check) && llvm::none_of(perFileIgnores, [&](const auto& entry) {
           return anySelects(entry.second, check) && entry.first.ignoresFileOrParent(file);
         });
}

llvm::Expected<SettingsFinder> SettingsFinder::open(const LintRequest& request) {
  SettingsFinder finder(request);
  const Settings& common = finder.ofConfig(request.config.empty() ? "" : absolutePath(request.config));
  if (common.failure) return llvm::createStringError(*common.failure);
  return finder;
}

const Settings& SettingsFinder::ofConfig(const std::string& file) {
  const auto [known, isNew] = byConfig_.try_emplace(file);
  if (isNew)
    if (llvm::Error error = settingsOf(file, *request_).moveInto(known->second))
      known->second.failure = llvm::toString(std::move(error));
  return known->second;
}

const Settings& SettingsFinder::ofFile(llvm::StringRef file) {
  const Settings* lent = lent_.lookup(file);
  return lent ? *lent : ofDirectory(path::parent_path(file));
}

void SettingsFinder::lend(const Settings& settings, llvm::StringRef header) {
  if (ofDirectory(path::parent_path(header)).configs.empty()) lent_.try_emplace(header, &settings);
}

const Settings& SettingsFinder::ofDirectory(llvm::StringRef directory) {
  if (!request_->config.empty()) return ofConfig(absolutePath(request_->config));
  if (request_->ignoresConfigs || directory.empty()) return ofConfig("");
  if (const Settings* known = byDirectory_.lookup(directory)) return *known;
  const std::string file = resolvePath(directory, kConfigName);
  const bool isThere = llvm::sys::fs::exists(file) || llvm::sys::fs::is_symlink_file(file);
  const Settings& settings = isThere ? ofConfig(file) : ofDirectory(path::parent_path(directory));
  byDirectory_[directory] = &settings;
  return settings;
}

bool SettingsFinder::excludesEntry(llvm::StringRef entry, bool isDirectory) {
  return ofFile(entry).exclude.ignores(entry, isDirectory);
}

bool SettingsFinder::excludes(llvm::StringRef file) {
  if (const Settings* lent = lent_.lookup(file)) return lent->exclude.ignoresFileOrParent(file);
  for (llvm::StringRef entry = file; path::has_parent_path(entry); entry = path::parent_path(entry))
    if (excludesEntry(entry, /*isDirectory=*/entry != file)) return true;
  return false;
}

} // namespace cudalint
