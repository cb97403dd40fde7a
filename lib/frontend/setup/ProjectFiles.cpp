// A search widens one directory at a time, from the including file up to the project's root, and ends as soon
// as no match further out could be nearer. So most searches list only a part of the project.
#include "frontend/setup/ProjectFiles.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <tuple>

namespace cudalint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Where one walk stops. It goes breadth first, so what it leaves out lies deepest.
constexpr size_t kMaxEntries = 200'000;
constexpr size_t kSidelineSteps = 2;

bool isRepositoryRoot(llvm::StringRef directory) {
  // A submodule is built with the headers and flags of the repository around it.
  if (fs::is_regular_file(directory + "/.git")) {
    const auto link = llvm::MemoryBuffer::getFile(directory + "/.git");
    return !link || !(*link)->getBuffer().contains(".git/modules/");
  }
  return llvm::any_of(std::initializer_list<const char*>{"/.git", "/.hg", "/.jj", "/.svn"},
                      [&](const char* name) { return fs::exists(directory + name); });
}

/// For a project that came as an archive.
bool looksLikeProject(llvm::StringRef directory) {
  return llvm::any_of(std::initializer_list<const char*>{".cudalint.yaml", ".gitignore", "CMakeLists.txt",
                                                         "Makefile", "meson.build", "setup.py",
                                                         "pyproject.toml", "WORKSPACE", "MODULE.bazel",
                                                         "LICENSE", "compile_commands.json", "include", "src",
                                                         "common", "Common"},
                      [&](const char* name) { return fs::exists(directory + "/" + name); });
}

llvm::StringRef findRoot(llvm::StringRef directory) {
  const std::vector<llvm::StringRef> enclosing = enclosingDirectories(directory);
  if (isRepositoryRoot(enclosing.back())) return enclosing.back();
  for (llvm::StringRef candidate : llvm::reverse(enclosing))
    if (looksLikeProject(candidate)) return candidate;
  return enclosing[std::min<size_t>(1, enclosing.size() - 1)];
}

bool holdsSources(llvm::StringRef name) {
  return !name.starts_with(".") &&
         !llvm::is_contained({"node_modules", "site-packages", "dist-packages", "__pycache__", "CMakeFiles"},
                             name);
}

bool isEnvironment(const std::vector<DirectoryEntry>& entries) {
  return llvm::any_of(entries, [](const DirectoryEntry& entry) {
    return entry.name == "pyvenv.cfg" || entry.name == "conda-meta";
  });
}

/// Whether a directory of this name tends to hold stand-ins, or headers for another platform.
bool isSideline(llvm::StringRef name) {
  return llvm::is_contained({"test", "tests", "mock", "mocks", "stub", "stubs", "win", "win32", "windows",
                             "msvc", "hip", "rocm", "sycl", "opencl"},
                            name.lower());
}

/// A directory that holds the header sought. The least is the best.
struct Match {
  /// Steps up and down the tree. One into `include` is free, and a sideline costs extra.
  size_t distance = 0;
  size_t stepsUp = 0;
  /// Less for a path that is spelled more like the includer's, as `sort-cuda` is like `sort-omp`.
  ptrdiff_t unlikeness = 0;
  llvm::StringRef directory;

  static Match of(llvm::StringRef directory, llvm::StringRef from) {
    const size_t shared = sharedComponents(directory, from);
    const llvm::SmallVector<llvm::StringRef> down(std::next(path::begin(directory), shared),
                                                  path::end(directory));
    const size_t up = sharedComponents(from, from) - shared;
    const bool endsInHeaders =
        !down.empty() && llvm::is_contained({"include", "inc", "common"}, down.back().lower());
    const size_t distance =
        up + down.size() - endsInHeaders + (llvm::any_of(down, isSideline) ? kSidelineSteps : 0);
    return {distance, up, directory.begin() - std::ranges::mismatch(directory, from).in1, directory};
  }

  bool operator<(const Match& other) const {
    return std::tie(distance, stepsUp, unlikeness) <
           std::tie(other.distance, other.stepsUp, other.unlikeness);
  }
};

} // namespace

std::vector<llvm::StringRef> enclosingDirectories(llvm::StringRef directory) {
  std::vector<llvm::StringRef> enclosing{directory};
  if (isSharedDirectory(directory)) return enclosing;
  while (!isRepositoryRoot(enclosing.back()) && !isSharedDirectory(path::parent_path(enclosing.back())))
    enclosing.push_back(path::parent_path(enclosing.back()));
  return enclosing;
}

const std::string& ProjectFiles::rootOf(llvm::StringRef directory) {
  const auto [known, isNew] = roots_.try_emplace(directory);
  if (isNew) known->second = findRoot(directory).str();
  return known->second;
}

std::vector<llvm::StringRef> ProjectFiles::upToRoot(llvm::StringRef directory) {
  const std::string& root = rootOf(directory);
  std::vector<llvm::StringRef> levels{directory};
  while (levels.back().size() > root.size())
    levels.push_back(path::parent_path(levels.back()));
  return levels;
}

llvm::StringMapEntry<std::vector<DirectoryEntry>>& ProjectFiles::listing(llvm::StringRef directory) {
  const auto [known, isNew] = listings_.try_emplace(directory);
  if (isNew) known->second = listDirectory(directory);
  return *known;
}

const std::vector<DirectoryEntry>& ProjectFiles::entriesOf(llvm::StringRef directory) {
  return listing(directory).second;
}

llvm::StringRef ProjectFiles::fileAt(llvm::StringRef directory, llvm::StringRef name) {
  llvm::SmallString<256> joined(path::is_absolute(name) ? "" : directory);
  path::append(joined, name);
  const auto [known, isNew] = files_.try_emplace(joined);
  if (isNew && fs::is_regular_file(joined)) known->second = canonicalPath(joined);
  return known->second;
}

std::optional<std::string> ProjectFiles::spellingAt(llvm::StringRef directory, llvm::StringRef name) {
  if (path::is_absolute(name)) return std::nullopt;
  llvm::SmallString<128> spelling;
  for (llvm::StringRef component : llvm::split(name, '/')) {
    for (const DirectoryEntry& entry : entriesOf(resolvePath(directory, spelling)))
      if (component.equals_insensitive(entry.name)) component = entry.name;
    path::append(spelling, component);
  }
  return fileAt(directory, spelling).empty() ? std::nullopt : std::optional(spelling.str().str());
}

std::optional<std::string> ProjectFiles::spellingNear(llvm::StringRef from, llvm::StringRef name) {
  for (llvm::StringRef level : upToRoot(from))
    for (llvm::StringRef holder : treeBelow(level).holders.lookup(name.split('/').first.lower()))
      if (std::optional<std::string> spelling = spellingAt(holder, name)) return spelling;
  return std::nullopt;
}

const ProjectFiles::Tree& ProjectFiles::treeBelow(llvm::StringRef top) {
  const auto [known, isNew] = trees_.try_emplace(top);
  Tree& tree = known->second;
  if (!isNew) return tree;

  const bool isShared = isSharedDirectory(top);
  std::vector<std::string> queue{top.str()};
  for (size_t next = 0, seen = 0; next < queue.size() && seen < kMaxEntries; ++next) {
    const auto& listed = listing(queue[next]);
    const llvm::StringRef directory = listed.first();
    if (next > 0 && isEnvironment(listed.second)) continue;
    tree.directories.push_back(directory);
    seen += listed.second.size();
    for (const DirectoryEntry& entry : listed.second) {
      tree.holders[llvm::StringRef(entry.name).lower()].push_back(directory);
      if (!entry.isDirectory && entry.name.ends_with(".cu"))
        tree.cudaSources.push_back(resolvePath(directory, entry.name));
      if (entry.isDirectory && (isShared && next == 0 ? entry.name == "include" : holdsSources(entry.name)))
        queue.push_back(resolvePath(directory, entry.name));
    }
  }
  return tree;
}

std::optional<std::vector<std::string>>
ProjectFiles::filesBelow(llvm::StringRef top, llvm::function_ref<bool(llvm::StringRef)> isWanted,
                         size_t most) {
  std::vector<std::string> files;
  std::vector<std::string> queue{top.str()};
  for (size_t next = 0; next < queue.size(); ++next) {
    const std::string directory = queue[next];
    const std::vector<DirectoryEntry>& entries = entriesOf(directory);
    if (next > 0 && isEnvironment(entries)) continue;
    for (const DirectoryEntry& entry : entries) {
      if (!entry.isDirectory && isWanted(entry.name)) files.push_back(resolvePath(directory, entry.name));
      if (entry.isDirectory && holdsSources(entry.name) && !isSharedDirectory(top))
        queue.push_back(resolvePath(directory, entry.name));
    }
    if (files.size() > most || queue.size() > most) return std::nullopt;
  }
  llvm::sort(files);
  return files;
}

const std::vector<std::string>& ProjectFiles::cudaSourcesBelow(llvm::StringRef directory) {
  return treeBelow(directory).cudaSources;
}

std::optional<llvm::StringRef> ProjectFiles::nearestHolderOf(llvm::StringRef name, llvm::StringRef from) {
  std::optional<Match> best;
  for (const auto [stepsUp, level] : llvm::enumerate(upToRoot(from))) {
    if (best && best->distance <= stepsUp) break;
    for (llvm::StringRef holder : treeBelow(level).holders.lookup(name.split('/').first.lower())) {
      const Match match = Match::of(holder, from);
      if ((!best || match < *best) && !fileAt(holder, name).empty()) best = match;
    }
  }
  return best ? std::optional(best->directory) : std::nullopt;
}

std::optional<std::string> ProjectFiles::searchDirectoryFor(llvm::StringRef name, llvm::StringRef from) {
  size_t climbs = 0;
  for (; name.starts_with("./") || name.starts_with("../"); name = name.split('/').second)
    climbs += name.starts_with("../");
  const std::optional<llvm::StringRef> holder = nearestHolderOf(name, from);
  if (!holder) return std::nullopt;
  if (climbs == 0) return holder->str();
  // "../a.h" is found from any directory one level below the one that holds a.h.
  for (llvm::StringRef directory : treeBelow(*holder).directories)
    if (directory.count('/') == holder->count('/') + climbs) return directory.str();
  return std::nullopt;
}

} // namespace cudalint
