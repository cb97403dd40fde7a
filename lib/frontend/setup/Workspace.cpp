#include "frontend/setup/Workspace.h"

#include <llvm/Support/Path.h>

namespace cudalint {

llvm::Expected<std::unique_ptr<Workspace>> Workspace::open(const PlanOptions& options) {
  BuildFlags flags;
  for (const CompileCommand& command : options.configFlags)
    flags.append(BuildFlags::of(command));
  flags.append(BuildFlags::of({absolutePath("."), "", options.flags}));
  if (options.architecture) flags.targets = {{*options.architecture}, {options.architecture->number}};

  std::optional<Database> database;
  if (!options.database.empty())
    if (llvm::Error error = Database::load(options.database).moveInto(database)) return error;
  std::optional<ToolkitChoice> toolkit;
  if (!options.cudaPath.empty())
    if (llvm::Error error = toolkitNamed(options.cudaPath).moveInto(toolkit)) return error;
  return std::make_unique<Workspace>(std::move(flags), std::move(database), std::move(toolkit));
}

const Database::Entry* Workspace::entryFor(llvm::StringRef canonicalFile) {
  return databases_.entryFor(canonicalFile, files_.rootOf(llvm::sys::path::parent_path(canonicalFile)));
}

bool Workspace::isBuilt(llvm::StringRef canonicalFile) {
  const Database::Entry* entry = entryFor(canonicalFile);
  return entry && entry->canonicalFile == canonicalFile;
}

Workspace::Platform& Workspace::platformFor(const std::string& buildRoot) {
  if (const auto known = platforms_.find(buildRoot); known != platforms_.end()) return known->second;
  const ToolkitChoice choice = namedToolkit_ ? *namedToolkit_ : searchToolkit(buildRoot);
  return platforms_.emplace(buildRoot, Platform{choice, SystemHeaders(choice.toolkit, files_)}).first->second;
}

const Compilation& Workspace::compilationOf(llvm::StringRef file) {
  const std::string canonicalFile = canonicalPath(file);
  if (const auto known = compilations_.find(canonicalFile); known != compilations_.end())
    return known->second;

  const Database::Entry* entry = entryFor(canonicalFile);
  BuildFlags flags = entry ? BuildFlags::of(entry->command) : BuildFlags();
  flags.append(userFlags_);
  Platform& platform = platformFor(flags.toolkitRoot);

  const std::string directory = canonicalPath(llvm::sys::path::parent_path(file));
  HeaderSearch search(flags, directory, platform.headers, files_);
  IncludeGraph includes(strings_.save(canonicalFile), directory, flags.forcedIncludes, search, outlines_);
  flags.append(search.addedFlags());
  return compilations_
      .emplace(canonicalFile,
               Compilation{file.str(), std::move(flags), platform.toolkit, std::move(includes)})
      .first->second;
}

} // namespace cudalint
