// A search widens one directory at a time, from the including file up to the project's root. So the nearest
// match wins, and most searches end before the whole project has been listed.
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

/// Orders the matches below `top`; the least is the best.
auto rankOf(llvm::StringRef match, llvm::StringRef top, llvm::StringRef from) {
  const llvm::StringRef below = match.drop_front(top.size());
  const bool isForHeaders = llvm::is_contained({"include", "inc", "common"}, path::filename(match).lower());
  const auto likeness = std::ranges::mismatch(match, from).in1 - match.begin();
  return std::tuple(llvm::any_of(llvm::split(below, '/'), isSideline), below.count('/') - isForHeaders + 1,
                    !isForHeaders, -likeness);
}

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
      tree.holders[entry.name].push_back(directory);
      if (!entry.isDirectory && entry.name.ends_with(".cu"))
        tree.cudaSources.push_back(resolvePath(directory, entry.name));
      if (entry.isDirectory && (isShared && next == 0 ? entry.name == "include" : holdsSources(entry.name)))
        queue.push_back(resolvePath(directory, entry.name));
    }
  }
  return tree;
}

const std::vector<std::string>& ProjectFiles::cudaSourcesBelow(llvm::StringRef directory) {
  return treeBelow(directory).cudaSources;
}

std::optional<std::string> ProjectFiles::searchBelow(llvm::StringRef top, llvm::StringRef name,
                                                     llvm::StringRef from) {
  llvm::StringRef suffix = name;
  size_t climbs = 0;
  while (suffix.consume_front("./") || (suffix.consume_front("../") && ++climbs))
    continue;

  const Tree& tree = treeBelow(top);
  std::optional<llvm::StringRef> best;
  for (llvm::StringRef holder : tree.holders.lookup(suffix.split('/').first))
    if (!fileAt(holder, suffix).empty() && (!best || rankOf(holder, top, from) < rankOf(*best, top, from)))
      best = holder;
  if (!best) return std::nullopt;
  // "../a.h" is found from any directory one level below the one that holds a.h.
  for (llvm::StringRef directory : tree.directories)
    if (isWithin(directory, *best) && directory.count('/') == best->count('/') + climbs)
      return directory.str();
  return std::nullopt;
}

std::optional<std::string> ProjectFiles::searchDirectoryFor(llvm::StringRef name, llvm::StringRef from) {
  for (llvm::StringRef level : upToRoot(from))
    if (auto directory = searchBelow(level, name, from)) return directory;
  return std::nullopt;
}

} // namespace cudalint
