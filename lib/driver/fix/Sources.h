#pragma once

#include "driver/fix/SavedFile.h"
#include "frontend/setup/UnitPlanner.h"
#include "model/results/Finding.h"

#include <map>
#include <set>

namespace cudalint {

/// Bytes by canonical path.
using Overlay = std::map<std::string, std::string>;

struct FileChange {
  /// Canonical.
  std::string path;
  std::string before;
  std::string after;
};

/// The files that findings and fixes are in, each read once and from then on changed in memory.
class Sources {
public:
  explicit Sources(llvm::ArrayRef<InputFile> buffers);

  /// As it is now; empty if it cannot be read.
  const SavedFile& fileAt(const std::string& canonical);

  /// Fills in the edits' places in the saved bytes, or drops the fix if one cannot be found.
  void locateFix(Finding& finding);
  /// The files that the located edits touch, as they would be afterwards.
  Overlay withEdits(llvm::ArrayRef<Edit> edits);
  void accept(const Overlay& files);

  Overlay overlay() const;
  std::vector<FileChange> changes() const;
  /// Those that were no longer what had been linted when they were read.
  const std::set<std::string>& staleFiles() const { return stale_; }

private:
  struct Entry {
    std::string original;
    SavedFile current;
  };

  std::map<std::string, Entry> files_;
  std::set<std::string> stale_;
};

} // namespace cudalint
