#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace cudalint {

struct DiscoveredFiles {
  /// Absolute, sorted and readable; a file that several paths lead to is listed once.
  std::vector<std::string> files;
  std::vector<std::string> failures;
};

using EntryTest = llvm::function_ref<bool(llvm::StringRef path, bool isDirectory)>;

/// Takes a named file whatever its extension, and searches a directory for CUDA files. The search leaves out
/// what .gitignore and `isExcluded` do, hidden entries, build trees, Python environments and links to
/// directories.
DiscoveredFiles discoverFiles(llvm::ArrayRef<std::string> paths, EntryTest isExcluded = {});

/// Relative to the working directory if it is below it.
std::string shortPath(llvm::StringRef absolute);

} // namespace cudalint
