#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace cudalint {

/// `path` if it is absolute, else `directory`/`path`; without `.`, and without `..` where links allow.
std::string resolvePath(llvm::StringRef directory, llvm::StringRef path);
/// The same, from the working directory.
std::string absolutePath(llvm::StringRef path);
/// The one name of a file, with links followed. The file need not exist.
std::string canonicalPath(llvm::StringRef absolute);

/// Whether `path` is `directory` or lies below it.
bool isWithin(llvm::StringRef path, llvm::StringRef directory);
/// How many leading components two paths have in common.
unsigned sharedComponents(llvm::StringRef first, llvm::StringRef second);

/// Whether unrelated projects meet there, as in `/`, `/tmp` and the home directory. Searches stop short of
/// it.
bool isSharedDirectory(llvm::StringRef canonical);

struct DirectoryEntry {
  std::string name;
  /// False for a link to a directory, so that walks end.
  bool isDirectory = false;
};

/// Sorted by name; empty if the directory cannot be read.
std::vector<DirectoryEntry> listDirectory(llvm::StringRef directory);
/// The paths of those entries whose names start with `prefix`.
std::vector<std::string> entriesStartingWith(llvm::StringRef directory, llvm::StringRef prefix);

} // namespace cudalint
