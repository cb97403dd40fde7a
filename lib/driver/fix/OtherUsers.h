#pragma once

#include "frontend/setup/Workspace.h"
#include "model/results/LintResult.h"

#include <llvm/ADT/StringSet.h>

namespace cudalint {

/// Finds the files of a project that use a name on which a fix relies, and that the fix's unit has not read:
/// other includers of a header, and neighbours that declare a kernel for themselves.
class OtherUsers {
public:
  /// One search looks at no more than `mostFiles`, the nearest first.
  OtherUsers(const PlanOptions& options, size_t mostFiles) : options_(options), mostFiles_(mostFiles) {}

  /// Withdraws each fix that has such a user, unless the user's own unit offers the same fix.
  void withdrawDisputedFixes(std::vector<LintResult>& units);
  /// No search was cut short.
  bool isComplete() const { return isComplete_; }

private:
  /// Empty if there is none.
  std::string findUser(llvm::StringRef name, const llvm::StringSet<>& own, const llvm::StringSet<>& cleared,
                       llvm::ArrayRef<llvm::StringSet<>> filesOfUnits);
  const std::vector<std::string>& filesAround(llvm::StringRef file);
  const std::string& textOf(llvm::StringRef file);
  bool spells(llvm::StringRef file, llvm::StringRef name);
  Workspace& workspace();

  const PlanOptions& options_;
  size_t mostFiles_;
  bool isComplete_ = true;
  std::unique_ptr<Workspace> workspace_;
  llvm::StringMap<std::string> texts_;
  llvm::StringMap<llvm::StringSet<>> words_;
  std::map<std::pair<std::string, bool>, std::vector<std::string>> surroundings_;
};

} // namespace cudalint
