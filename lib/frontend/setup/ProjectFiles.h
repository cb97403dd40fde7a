#pragma once

#include "frontend/setup/Paths.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>

#include <optional>

namespace cudalint {

/// `directory` and those above it, up to the root of its repository or just short of a shared directory.
std::vector<llvm::StringRef> enclosingDirectories(llvm::StringRef directory);

/// What lies on the disk around the files being linted. A directory is read when a search first reaches it,
/// and once. All paths are canonical.
class ProjectFiles {
public:
  /// The top of the project that `directory` belongs to.
  const std::string& rootOf(llvm::StringRef directory);
  /// `directory` and those above it, up to the top of its project.
  std::vector<llvm::StringRef> upToRoot(llvm::StringRef directory);

  const std::vector<DirectoryEntry>& entriesOf(llvm::StringRef directory);
  /// The file that `name` leads to from `directory`; empty if there is none.
  llvm::StringRef fileAt(llvm::StringRef directory, llvm::StringRef name);
  /// `name` in the letter case in which it leads to a file from `directory`.
  std::optional<std::string> spellingAt(llvm::StringRef directory, llvm::StringRef name);
  /// The same, from any directory of the project around `from`.
  std::optional<std::string> spellingNear(llvm::StringRef from, llvm::StringRef name);

  /// The directory of the project, nearest to `from`, from which `#include` finds `name`.
  std::optional<std::string> searchDirectoryFor(llvm::StringRef name, llvm::StringRef from);
  /// The .cu files below `directory`, the shallowest first.
  const std::vector<std::string>& cudaSourcesBelow(llvm::StringRef directory);
  /// The wanted files below `directory`, sorted. Nothing if there are more than `most`, which ends the walk.
  std::optional<std::vector<std::string>>
  filesBelow(llvm::StringRef directory, llvm::function_ref<bool(llvm::StringRef)> isWanted, size_t most);

private:
  struct Tree {
    /// For each name in lower case, the directories that have an entry of that name.
    llvm::StringMap<std::vector<llvm::StringRef>> holders;
    std::vector<std::string> cudaSources;
    std::vector<llvm::StringRef> directories;
  };

  const Tree& treeBelow(llvm::StringRef directory);
  llvm::StringMapEntry<std::vector<DirectoryEntry>>& listing(llvm::StringRef directory);
  std::optional<llvm::StringRef> nearestHolderOf(llvm::StringRef name, llvm::StringRef from);

  llvm::StringMap<std::string> roots_;
  llvm::StringMap<std::vector<DirectoryEntry>> listings_;
  llvm::StringMap<std::string> files_;
  llvm::StringMap<Tree> trees_;
};

} // namespace cudalint
