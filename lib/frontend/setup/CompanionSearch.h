// A unit's companions are the other files of its program that are parsed with it: its callers, and the files
// that define what it or they only declare. The choice depends on the files alone, never on which are linted.
#pragma once

#include "frontend/setup/LinkOutline.h"
#include "frontend/setup/Workspace.h"

namespace cudalint {

struct Companion {
  /// Canonical.
  std::string file;
  /// The unit itself calls or launches something that this file defines.
  bool isCalled = false;
};

class CompanionSearch {
public:
  /// They bound the time and the memory that a unit takes, whatever the size of its project.
  static constexpr size_t kMostCompanions = 8;
  static constexpr uint64_t kMostBytes = 128 << 10;
  /// The search covers the widest directory around a unit that has no more sources than this.
  static constexpr size_t kMostNeighbours = 500;

  CompanionSearch(Workspace& workspace, LinkOutlines& outlines)
      : workspace_(workspace), outlines_(outlines) {}

  /// Sorted.
  std::vector<Companion> companionsOf(const Compilation& unit);

  /// The sources below one directory.
  struct Neighbourhood {
    std::vector<std::string> files;
    llvm::DenseMap<NameId, llvm::SmallVector<std::pair<llvm::StringRef, Export>, 1>> definers;
  };

private:
  /// Nothing if there are too many.
  const std::optional<std::vector<std::string>>& sourcesBelow(const std::string& directory);
  const Neighbourhood& neighbourhoodOf(llvm::StringRef directory);

  Workspace& workspace_;
  LinkOutlines& outlines_;
  std::map<std::string, std::optional<std::vector<std::string>>> sources_;
  std::map<std::string, Neighbourhood> neighbourhoods_;
};

} // namespace cudalint
