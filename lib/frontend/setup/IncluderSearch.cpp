#include "frontend/setup/IncluderSearch.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include <tuple>

namespace cudalint {
namespace {

namespace path = llvm::sys::path;

/// Bounds on the files that one search reads.
constexpr size_t kMaxCandidates = 1000;
constexpr size_t kMaxNeighbours = 500;

/// Few .cu files are fragments, and those lie near their includers. So the project is searched only if a
/// file in the same directory, or in one of the two above, names this one.
bool isNamedByNeighbour(llvm::StringRef file, Workspace& workspace) {
  const auto namesFile = [&](const IncludeDirective& include) {
    return path::filename(include.name) == path::filename(file);
  };
  const std::vector<llvm::StringRef> levels = workspace.files().upToRoot(path::parent_path(file));
  size_t read = 0;
  for (llvm::StringRef directory : llvm::ArrayRef(levels).take_front(3)) {
    for (const DirectoryEntry& entry : workspace.files().entriesOf(directory)) {
      if (!entry.name.ends_with(".cu") && !isHeader(entry.name)) continue;
      if (++read > kMaxNeighbours) return false;
      const llvm::StringRef neighbour = workspace.files().fileAt(directory, entry.name);
      if (llvm::any_of(workspace.outlines().of(neighbour).includes, namesFile)) return true;
    }
  }
  return false;
}

class IncluderSearch {
public:
  IncluderSearch(llvm::StringRef file, Workspace& workspace) : file_(file), workspace_(workspace) {}

  /// Widens until some file surely includes this one.
  const Compilation* run() {
    for (llvm::StringRef level : workspace_.files().upToRoot(path::parent_path(file_))) {
      const std::vector<std::string>& sources = workspace_.files().cudaSourcesBelow(level);
      for (const std::string& source : sources)
        if (path::stem(source) == path::stem(file_)) consider(source);
      if (isSure() && workspace_.outlines().of(best_->file).launchesKernel) break;
      for (const std::string& source : sources)
        consider(source);
      if (isSure()) break;
    }
    return best_;
  }

private:
  bool isSure() const { return best_ && best_->includes.surelyIncludes(file_); }

  /// The launches of a header's kernels are likeliest in a file that launches some, and includes it directly.
  auto rankOf(const Compilation& includer) const {
    const IncludeGraph::Route& route = *includer.includes.routeTo(file_);
    return std::tuple(!route.isConditional, workspace_.outlines().of(includer.file).launchesKernel,
                      -static_cast<int>(route.depth));
  }

  void consider(const std::string& source) {
    if (source == file_ || seen_.size() >= kMaxCandidates || !seen_.insert(source).second) return;
    const Compilation& candidate = workspace_.compilationOf(source);
    const IncludeGraph::Route* route = candidate.includes.routeTo(file_);
    if (!route || route->depth == 0) return;
    if (!best_ || rankOf(candidate) > rankOf(*best_)) best_ = &candidate;
  }

  llvm::StringRef file_;
  Workspace& workspace_;
  llvm::StringSet<> seen_;
  const Compilation* best_ = nullptr;
};

const Compilation* nearestIncluder(llvm::StringRef file, Workspace& workspace) {
  if (!isHeader(file) && !isNamedByNeighbour(file, workspace)) return nullptr;
  return IncluderSearch(file, workspace).run();
}

} // namespace

bool isHeader(llvm::StringRef file) {
  return llvm::is_contained(
      {".cuh", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".cuinl", ".ipp", ".tcc", ".tpp"},
      path::extension(file));
}

bool standsAlone(llvm::StringRef canonicalFile, Workspace& workspace) {
  return workspace.outlines().of(canonicalFile).definesMain ||
         (!isHeader(canonicalFile) && workspace.isBuilt(canonicalFile));
}

const Compilation* findIncluder(llvm::StringRef canonicalFile, Workspace& workspace) {
  const Compilation* includer = nearestIncluder(canonicalFile, workspace);
  // The includer may be a fragment in its turn.
  while (includer && !standsAlone(canonicalPath(includer->file), workspace)) {
    const Compilation* outer = nearestIncluder(canonicalPath(includer->file), workspace);
    if (!outer || !outer->includes.surelyIncludes(canonicalFile) ||
        outer->includes.size() <= includer->includes.size())
      break;
    includer = outer;
  }
  return includer;
}

} // namespace cudalint
