#include "frontend/setup/DatabaseSearch.h"

#include "frontend/setup/Paths.h"
#include "frontend/setup/ProjectFiles.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

namespace path = llvm::sys::path;

std::string databaseFileIn(llvm::StringRef directory) { return resolvePath(directory, Database::kFileName); }

/// `directory` and its build directories. CMake presets and setuptools put theirs one level further down.
std::vector<std::string> placesForDatabase(llvm::StringRef directory) {
  std::vector<std::string> places{directory.str()};
  for (const DirectoryEntry& entry : listDirectory(directory)) {
    const bool isOut = entry.name == "out";
    if (!isOut && !entry.name.starts_with("build") && !entry.name.starts_with("cmake-build")) continue;
    const std::string build = resolvePath(directory, isOut ? "out/build" : entry.name);
    if (llvm::sys::fs::exists(databaseFileIn(build)))
      places.push_back(build);
    else
      llvm::append_range(places, entriesStartingWith(build, ""));
  }
  return places;
}

} // namespace

std::vector<std::string> databaseFilesNear(llvm::StringRef canonicalFile) {
  std::vector<std::string> files;
  for (llvm::StringRef directory : enclosingDirectories(path::parent_path(canonicalFile)))
    llvm::transform(placesForDatabase(directory), std::back_inserter(files), databaseFileIn);
  return files;
}

const Database::Entry* DatabaseSearch::entryFor(llvm::StringRef canonicalFile, llvm::StringRef projectRoot) {
  if (named_) {
    const Database::Entry* own = named_->find(canonicalFile);
    return own ? own : named_->nearest(canonicalFile, "/");
  }
  std::vector<const Database*> others;
  for (llvm::StringRef directory : enclosingDirectories(path::parent_path(canonicalFile))) {
    for (const Database* database : databasesIn(directory)) {
      if (const Database::Entry* own = database->find(canonicalFile)) return own;
      others.push_back(database);
    }
  }
  // Files that merely share a place such as /tmp are no neighbours.
  if (isSharedDirectory(projectRoot)) return nullptr;
  const Database::Entry* lender = nullptr;
  for (const Database* database : others) {
    const Database::Entry* near = database->nearest(canonicalFile, projectRoot);
    if (near && (!lender || (near->isCuda && !lender->isCuda))) lender = near;
  }
  return lender;
}

const std::vector<const Database*>& DatabaseSearch::databasesIn(llvm::StringRef directory) {
  const auto [known, isNew] = byDirectory_.try_emplace(directory);
  if (isNew)
    for (const std::string& place : placesForDatabase(directory))
      if (const Database* database = load(databaseFileIn(place))) known->second.push_back(database);
  return known->second;
}

const Database* DatabaseSearch::load(const std::string& file) {
  if (!llvm::sys::fs::is_regular_file(file)) return nullptr;
  const auto [known, isNew] = loaded_.try_emplace(canonicalPath(file));
  if (isNew) {
    if (auto database = Database::load(known->first))
      known->second = std::move(*database);
    else
      failures_.push_back(llvm::toString(database.takeError()));
  }
  return known->second ? &*known->second : nullptr;
}

} // namespace cudalint
