#pragma once

#include "frontend/setup/DatabaseSearch.h"
#include "frontend/setup/IncludeGraph.h"
#include "frontend/setup/ToolkitSearch.h"
#include "frontend/setup/UnitPlanner.h"

#include <llvm/Support/StringSaver.h>

#include <memory>

namespace cudalint {

/// How a file would be compiled as the main file of a unit.
struct Compilation {
  /// Absolute, as the user or the search named it.
  std::string file;
  /// From the database, the options and the search for headers.
  BuildFlags flags;
  const ToolkitChoice& toolkit;
  IncludeGraph includes;
};

/// Works out compilations for one plan, and remembers what it has read. It must outlive them.
class Workspace {
public:
  /// Fails if the database or the toolkit that the options name is wrong.
  static llvm::Expected<std::unique_ptr<Workspace>> open(const PlanOptions& options);

  Workspace(BuildFlags userFlags, std::optional<Database> database, std::optional<ToolkitChoice> toolkit)
      : userFlags_(std::move(userFlags)), databases_(std::move(database)), namedToolkit_(std::move(toolkit)) {
  }

  const Compilation& compilationOf(llvm::StringRef file);
  /// Whether a database has an entry for the file itself.
  bool isBuilt(llvm::StringRef canonicalFile);

  ProjectFiles& files() { return files_; }
  SourceOutlines& outlines() { return outlines_; }
  const std::vector<std::string>& failures() const { return databases_.failures(); }

private:
  struct Platform {
    ToolkitChoice toolkit;
    SystemHeaders headers;
  };

  const Database::Entry* entryFor(llvm::StringRef canonicalFile);
  Platform& platformFor(const std::string& buildRoot);

  BuildFlags userFlags_;
  DatabaseSearch databases_;
  std::optional<ToolkitChoice> namedToolkit_;
  ProjectFiles files_;
  SourceOutlines outlines_;
  llvm::BumpPtrAllocator allocator_;
  llvm::StringSaver strings_{allocator_};
  std::map<std::string, Platform> platforms_;
  std::map<std::string, Compilation> compilations_;
};

} // namespace cudalint
