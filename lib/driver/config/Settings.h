#pragma once

#include "driver/GitIgnore.h"
#include "driver/Request.h"
#include "driver/config/Config.h"

#include <llvm/ADT/StringMap.h>

namespace cudalint {

/// What holds for a file: its configs, with the request on top.
struct Settings {
  /// The extended ones first. Empty if the file has none.
  std::vector<Config> configs;
  /// Present if they are broken; nothing else is filled in then.
  std::optional<std::string> failure;
  std::vector<const Check*> checks;
  PlanOptions plan;
  /// Of those that match a kernel, the last wins.
  std::vector<NamedLaunch> launches;
  std::vector<StatedSize> sizes;
  std::vector<RequiredProof> proofs;
  std::string baseline;
  GitIgnore exclude;
  std::vector<std::pair<GitIgnore, std::vector<std::string>>> perFileIgnores;

  /// Whether the check is selected, and not ignored for that file.
  bool reports(const Check& check, llvm::StringRef file) const;
};

/// Reads each config once. Paths are absolute.
class SettingsFinder {
public:
  /// Fails if the request names an unknown check or a broken config. `request` must outlive the finder.
  static llvm::Expected<SettingsFinder> open(const LintRequest& request);

  const Settings& ofFile(llvm::StringRef file);
  const Settings& ofDirectory(llvm::StringRef directory);
  /// From now on a header that has no config goes by `settings`, unless it was lent others before.
  void lend(const Settings& settings, llvm::StringRef header);
  /// Judges the entry alone, by the settings of the directory that holds it.
  bool excludesEntry(llvm::StringRef path, bool isDirectory);
  /// Whether the file is excluded, or a directory above it.
  bool excludes(llvm::StringRef file);

private:
  explicit SettingsFinder(const LintRequest& request) : request_(&request) {}

  const Settings& ofConfig(const std::string& file);

  const LintRequest* request_;
  std::map<std::string, Settings> byConfig_;
  llvm::StringMap<const Settings*> byDirectory_;
  llvm::StringMap<const Settings*> lent_;
};

} // namespace cudalint
