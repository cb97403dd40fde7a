#include "frontend/setup/SystemHeaders.h"

#include "frontend/headers/EmbeddedHeaders.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>

namespace cudalint {
namespace {

constexpr llvm::StringLiteral kStandardStems =
    "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg "
    "stdatomic stdbool stddef stdint stdio stdlib string tgmath time uchar wchar wctype "
    "alloca dirent dlfcn endian fcntl features getopt libgen malloc omp pthread sched semaphore strings "
    "unistd "
    "cpuid emmintrin immintrin x86intrin xmmintrin arm_neon";

const llvm::StringSet<>& standardNames() {
  static const llvm::StringSet<> names = [] {
    llvm::StringSet<> all;
    for (llvm::StringRef stem : llvm::split(kStandardStems, ' '))
      all.insert((stem + ".h").str());
    for (const EmbeddedHeader& header : embeddedHeaders())
      if (llvm::StringRef path = header.path; path.consume_front("builtin/")) all.insert(path);
    return all;
  }();
  return names;
}

} // namespace

SystemHeaders::SystemHeaders(const std::optional<Toolkit>& toolkit, ProjectFiles& files)
    : files_(files), installedDirectories_{"/usr/local/include", "/usr/include"} {
  if (toolkit) toolkitDirectories_ = toolkit->includeDirectories;
  for (const char* machine : {"x86_64", "aarch64"})
    installedDirectories_.push_back(std::string("/usr/include/") + machine + "-linux-gnu");
  llvm::append_range(installedDirectories_, entriesStartingWith("/usr/include/c++", ""));
}

bool SystemHeaders::anyHolds(llvm::ArrayRef<std::string> directories, llvm::StringRef name) {
  return llvm::any_of(directories,
                      [&](llvm::StringRef directory) { return !files_.fileAt(directory, name).empty(); });
}

bool SystemHeaders::isStandard(llvm::StringRef name) {
  if (standardNames().contains(name) || anyHolds(toolkitDirectories_, name)) return true;
  return (name.starts_with("sys/") || !name.contains('.')) && anyHolds(installedDirectories_, name);
}

bool SystemHeaders::has(llvm::StringRef name) {
  return isStandard(name) || anyHolds(installedDirectories_, name);
}

bool SystemHeaders::hasStandIn(llvm::StringRef name) {
  return llvm::any_of(embeddedHeaders(), [&](const EmbeddedHeader& header) {
    llvm::StringRef path = header.path;
    return path.consume_front("fallback/") && path == name;
  });
}

bool SystemHeaders::areHiddenBy(llvm::StringRef directory) {
  const auto [known, isNew] = hiding_.try_emplace(directory);
  if (isNew) known->second = areHiddenBelow(directory.str(), "");
  return known->second;
}

bool SystemHeaders::hasDirectory(llvm::StringRef name) const {
  return llvm::any_of(
      llvm::concat<const std::string>(toolkitDirectories_, installedDirectories_),
      [&](llvm::StringRef directory) { return llvm::sys::fs::is_directory(directory + "/" + name); });
}

bool SystemHeaders::areHiddenBelow(const std::string& directory, const std::string& prefix) {
  return llvm::any_of(files_.entriesOf(directory), [&](const DirectoryEntry& entry) {
    const std::string name = prefix + entry.name;
    if (!entry.isDirectory) return has(name);
    return hasDirectory(name) && areHiddenBelow(directory + "/" + entry.name, name + "/");
  });
}

} // namespace cudalint
