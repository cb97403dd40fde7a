#pragma once

#include "frontend/setup/CompileSetup.h"
#include "frontend/setup/ProjectFiles.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// The headers that a parse finds without any flag.
class SystemHeaders {
public:
  SystemHeaders(const std::optional<Toolkit>& toolkit, ProjectFiles& files);

  /// Whether it is a header of C, C++, POSIX or CUDA. No file of a project may stand in for one.
  bool isStandard(llvm::StringRef name);
  /// Whether it is standard or merely installed. Projects reuse names of the latter kind, such as `error.h`.
  bool has(llvm::StringRef name);
  /// Whether a built-in header takes its place where it is missing.
  static bool hasStandIn(llvm::StringRef name);
  /// Whether searching `directory` first would hide one of these headers.
  bool areHiddenBy(llvm::StringRef directory);

private:
  bool anyHolds(llvm::ArrayRef<std::string> directories, llvm::StringRef name);
  bool hasDirectory(llvm::StringRef name) const;
  bool areHiddenBelow(const std::string& directory, const std::string& prefix);

  ProjectFiles& files_;
  std::vector<std::string> toolkitDirectories_;
  std::vector<std::string> installedDirectories_;
  llvm::StringMap<bool> hiding_;
};

} // namespace cudalint
