#pragma once

#include <llvm/ADT/StringMap.h>

#include <string>
#include <vector>

namespace cudalint {

struct IncludeDirective {
  std::string name;
  bool isAngled = false;
  /// Under an `#if` whose outcome the text does not show. An include guard is none.
  bool isConditional = false;

  bool operator==(const IncludeDirective&) const = default;
};

/// What planning needs to know of a file, read off its text without preprocessing it.
struct SourceOutline {
  /// Without those that are surely off, as under `#if 0` or `#ifdef _WIN32`.
  std::vector<IncludeDirective> includes;
  bool definesMain = false;
  bool definesKernel = false;
  /// Has a macro through which other files can define a kernel without spelling `__global__`.
  bool definesKernelMacro = false;
  bool launchesKernel = false;

  static SourceOutline of(const std::string& text);
};

/// The outlines of files, each read once.
class SourceOutlines {
public:
  /// Empty for a file that cannot be read.
  const SourceOutline& of(llvm::StringRef canonicalFile);
  void set(llvm::StringRef canonicalFile, const std::string& text);

private:
  llvm::StringMap<SourceOutline> outlines_;
};

} // namespace cudalint
