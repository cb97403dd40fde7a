#pragma once

#include "frontend/setup/Database.h"

#include <map>

namespace cudalint {

/// The places where the search would look for a database for that file.
std::vector<std::string> databaseFilesNear(llvm::StringRef canonicalFile);

/// Finds the command for each file, in the database that the user named or in those near the file.
class DatabaseSearch {
public:
  explicit DatabaseSearch(std::optional<Database> named) : named_(std::move(named)) {}

  /// The file's own entry, else that of its nearest neighbour in the project, else null.
  const Database::Entry* entryFor(llvm::StringRef canonicalFile, llvm::StringRef projectRoot);

  /// One for each broken database that was met.
  const std::vector<std::string>& failures() const { return failures_; }

private:
  const std::vector<const Database*>& databasesIn(llvm::StringRef directory);
  const Database* load(const std::string& file);

  std::optional<Database> named_;
  std::map<std::string, std::optional<Database>> loaded_;
  llvm::StringMap<std::vector<const Database*>> byDirectory_;
  std::vector<std::string> failures_;
};

} // namespace cudalint
