#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace cudalint {

struct DiscoveredFiles {
  /// Absolute, sorted and readable; a file that several paths lead to is listed once.
  std::vector<std::string> files;
  std::vector<std::string> failures;
};

/// Takes a named file whatever its extension, and searches a directory for CUDA files. The search leaves out
/// what .gitignore does, hidden entries, build trees, Python environments and links to directories.
DiscoveredFiles discoverFiles(llvm::ArrayRef<std::string> paths, llvm::StringRef workingDirectory);

/// Absolute; empty if the directory has been deleted.
std::string currentDirectory();

/// `path` made absolute, with no `.` or `..` in it.
std::string absolutePath(llvm::StringRef path, llvm::StringRef workingDirectory);

/// With every link resolved, so that two paths of one file are equal. Unchanged if there is no such file.
std::string realPath(llvm::StringRef path);

/// Relative to the working directory if it is below it.
std::string shortPath(llvm::StringRef path, llvm::StringRef workingDirectory);

} // namespace cudalint
