#include "driver/config/SettingsStamp.h"

#include "driver/config/Settings.h"
#include "frontend/setup/DatabaseSearch.h"
#include "frontend/setup/Paths.h"
#include "support/Bytes.h"

#include <llvm/Support/FileSystem.h>

namespace cudalint {

std::string stampOfSettings(const LintRequest& request, const std::string& file) {
  llvm::Expected<SettingsFinder> finder = SettingsFinder::open(request);
  if (!finder) return llvm::toString(finder.takeError());
  const Settings& settings = finder->ofFile(file);
  if (settings.failure) return *settings.failure;

  const std::string& database = settings.plan.database;
  std::vector<std::string> files =
      database.empty() ? databaseFilesNear(canonicalPath(file))
                       : std::vector{database, resolvePath(absolutePath(database), Database::kFileName)};
  files.push_back(settings.baseline);
  for (const Config& config : settings.configs)
    files.push_back(config.file);

  std::string stamp;
  for (const std::string& each : files)
    if (llvm::sys::fs::file_status status; !llvm::sys::fs::status(each, status) && is_regular_file(status))
      stamp += toBytes(each, status.getSize(), status.getLastModificationTime());
  return stamp;
}

} // namespace cudalint
