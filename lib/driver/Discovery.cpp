#include "driver/Discovery.h"

#include "driver/GitIgnore.h"
#include "frontend/setup/Paths.h"
#include "report/OutputOptions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <array>

namespace cudalint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

bool isCudaName(llvm::StringRef name) {
  constexpr std::array kEndings{".cu", ".cuh", ".cu.cc", ".cu.cpp", ".cu.h"};
  return llvm::any_of(kEndings, [&](llvm::StringRef ending) { return name.ends_with_insensitive(ending); });
}

bool holds(llvm::StringRef directory, llvm::StringRef name) { return fs::exists(directory + "/" + name); }

/// A CMake build tree that is not also the source tree, or a Python or conda environment.
bool isGenerated(llvm::StringRef directory) {
  return path::filename(directory) == "CMakeFiles" ||
         (holds(directory, "CMakeCache.txt") && !holds(directory, "CMakeLists.txt")) ||
         holds(directory, "pyvenv.cfg") || holds(directory, "conda-meta");
}

void addRulesOf(llvm::StringRef directory, GitIgnore& rules) {
  // Another repository starts afresh.
  if (holds(directory, ".git")) rules = {};
  for (const llvm::StringRef name : {".git/info/exclude", ".gitignore"}) {
    const std::string file = (directory + "/" + name).str();
    if (!fs::is_regular_file(file)) continue;
    if (const auto text = llvm::MemoryBuffer::getFile(file)) rules.add(directory, (*text)->getBuffer());
  }
}

/// The rules of the directories above, up to the root of the repository; none outside a repository.
GitIgnore inheritedRules(llvm::StringRef directory) {
  std::vector<llvm::StringRef> ancestors;
  while (!holds(directory, ".git")) {
    directory = path::parent_path(directory);
    if (directory.empty()) return {};
    ancestors.push_back(directory);
  }
  GitIgnore rules;
  for (const llvm::StringRef ancestor : llvm::reverse(ancestors))
    addRulesOf(ancestor, rules);
  return rules;
}

/// Empty if the file can be read.
std::string obstacleToReading(llvm::StringRef file) {
  fs::file_status status;
  if (const std::error_code error = fs::status(file, status)) return error.message();
  if (!fs::is_regular_file(status)) return "not a regular file; use '-' to read standard input";
  llvm::Expected<fs::file_t> opened = fs::openNativeFileForRead(file);
  if (!opened) return llvm::toString(opened.takeError());
  const std::error_code error = fs::closeFile(*opened);
  return error ? error.message() : "";
}

class Search {
public:
  explicit Search(EntryTest isExcluded) : isExcluded_(isExcluded) {}

  void add(const std::string& fileOrDirectory) {
    if (fs::is_directory(fileOrDirectory))
      addDirectory(fileOrDirectory, inheritedRules(fileOrDirectory));
    else
      addFile(fileOrDirectory);
  }

  DiscoveredFiles finish() {
    // Of a file's several paths the one without links is kept, whichever was met first.
    std::vector<std::string>& files = found_.files;
    llvm::sort(files);
    std::ranges::stable_partition(files, [](const std::string& file) { return !fs::is_symlink_file(file); });
    llvm::StringSet<> seen;
    llvm::erase_if(files, [&](const std::string& file) { return !seen.insert(canonicalPath(file)).second; });
    llvm::sort(files);
    llvm::sort(found_.failures);
    return std::move(found_);
  }

private:
  void fail(llvm::StringRef place, const std::string& cause) {
    found_.failures.push_back("cannot read '" + shortPath(place) + "': " + cause);
  }

  void addFile(const std::string& file) {
    const std::string obstacle = obstacleToReading(file);
    if (obstacle.empty())
      found_.files.push_back(file);
    else
      fail(file, obstacle);
  }

  void addDirectory(const std::string& directory, GitIgnore rules) {
    addRulesOf(directory, rules);
    const auto isWanted = [&](llvm::StringRef child, bool isDirectory) {
      return !rules.ignores(child, isDirectory) && !(isExcluded_ && isExcluded_(child, isDirectory));
    };
    std::error_code error;
    for (fs::directory_iterator entry(directory, error, /*follow_symlinks=*/false), end;
         !error && entry != end; entry.increment(error)) {
      const std::string& child = entry->path();
      if (path::filename(child).starts_with(".")) continue;
      if (entry->type() == fs::file_type::directory_file) {
        if (isWanted(child, /*isDirectory=*/true) && !isGenerated(child)) addDirectory(child, rules);
      } else if (isCudaName(child) && isWanted(child, /*isDirectory=*/false) && !fs::is_directory(child)) {
        addFile(child);
      }
    }
    if (error) fail(directory, error.message());
  }

  EntryTest isExcluded_;
  DiscoveredFiles found_;
};

} // namespace

DiscoveredFiles discoverFiles(llvm::ArrayRef<std::string> paths, EntryTest isExcluded) {
  Search search(isExcluded);
  for (const std::string& each : paths)
    search.add(absolutePath(each));
  return search.finish();
}

std::string shortPath(llvm::StringRef absolute) { return displayPath(absolute, {absolutePath(".")}); }

} // namespace cudalint
