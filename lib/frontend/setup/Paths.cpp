#include "frontend/setup/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace cudalint {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

std::string resolvePath(llvm::StringRef directory, llvm::StringRef relative) {
  llvm::SmallString<256> joined(path::is_absolute(relative) ? "" : directory);
  path::append(joined, relative);
  path::remove_dots(joined);
  llvm::SmallString<256> shortened = joined;
  // `link/..` is the parent of the link's target, which the spelling does not show.
  if (path::remove_dots(shortened, /*remove_dot_dot=*/true) && fs::exists(joined) &&
      !fs::equivalent(joined, shortened))
    return canonicalPath(joined);
  return shortened.str().str();
}

std::string absolutePath(llvm::StringRef relative) {
  llvm::SmallString<256> directory;
  if (fs::current_path(directory)) return relative.str();
  return resolvePath(directory, relative);
}

std::string canonicalPath(llvm::StringRef absolute) {
  llvm::SmallString<256> real;
  if (!fs::real_path(absolute, real)) return real.str().str();
  if (!path::has_parent_path(absolute)) return absolute.str();
  real = canonicalPath(path::parent_path(absolute));
  path::append(real, path::filename(absolute));
  return real.str().str();
}

bool isWithin(llvm::StringRef inner, llvm::StringRef directory) {
  return inner.consume_front(directory.rtrim('/')) && (inner.empty() || inner.front() == '/');
}

unsigned sharedComponents(llvm::StringRef first, llvm::StringRef second) {
  const auto difference =
      std::mismatch(path::begin(first), path::end(first), path::begin(second), path::end(second));
  return std::distance(path::begin(first), difference.first);
}

bool isSharedDirectory(llvm::StringRef canonical) {
  if (llvm::is_contained({"", "/", "/home", "/media", "/mnt", "/opt", "/srv", "/tmp", "/usr", "/usr/local",
                          "/var", "/var/tmp"},
                         canonical))
    return true;
  llvm::SmallString<256> directory;
  path::system_temp_directory(/*erasedOnReboot=*/true, directory);
  if (canonical == canonicalPath(directory)) return true;
  return path::home_directory(directory) && canonical.consume_front(canonicalPath(directory)) &&
         llvm::is_contained({"", "/Desktop", "/Documents", "/Downloads"}, canonical);
}

std::vector<DirectoryEntry> listDirectory(llvm::StringRef directory) {
  std::vector<DirectoryEntry> entries;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error, /*follow_symlinks=*/false), end; !error && entry != end;
       entry.increment(error))
    entries.push_back({path::filename(entry->path()).str(), entry->type() == fs::file_type::directory_file});
  std::ranges::sort(entries, {}, &DirectoryEntry::name);
  return entries;
}

std::vector<std::string> entriesStartingWith(llvm::StringRef directory, llvm::StringRef prefix) {
  std::vector<std::string> paths;
  for (const DirectoryEntry& entry : listDirectory(directory))
    if (entry.name.starts_with(prefix)) paths.push_back(resolvePath(directory, entry.name));
  return paths;
}

} // namespace cudalint
