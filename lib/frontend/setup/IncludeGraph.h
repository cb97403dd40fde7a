#pragma once

#include "frontend/setup/HeaderSearch.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace cudalint {

/// The project's files that one main file includes, directly or not. Paths are canonical.
class IncludeGraph {
public:
  /// The surest and then the shortest way by which the main file reaches a file.
  struct Route {
    /// Empty for the main file and for forced includes.
    llvm::StringRef includer;
    unsigned depth = 0;
    bool isConditional = false;
  };

  /// `directory` is where the main file lies. The graph refers to strings that its arguments own.
  IncludeGraph(llvm::StringRef mainFile, llvm::StringRef directory,
               llvm::ArrayRef<std::string> forcedIncludes, HeaderSearch& search, SourceOutlines& outlines);

  size_t size() const { return nodes_.size(); }
  /// The main file is among them.
  std::vector<llvm::StringRef> files() const;
  /// Null if the file is not included.
  const Route* routeTo(llvm::StringRef file) const;
  bool surelyIncludes(llvm::StringRef file) const;
  /// The headers that are surely included before `file`, and do not include it: paths, or names as written.
  std::vector<std::string> headersBefore(llvm::StringRef file) const;
  /// The names in those `#include` lines of `file` that lead to a file for which `isSought` holds.
  std::vector<std::string> includesLeadingTo(llvm::StringRef file,
                                             llvm::function_ref<bool(llvm::StringRef)> isSought) const;

private:
  struct Edge {
    const IncludeDirective* directive;
    /// Empty for a system or missing header.
    llvm::StringRef target;
  };
  struct Node {
    Route route;
    std::vector<Edge> edges;
  };

  llvm::DenseSet<llvm::StringRef> filesLeadingTo(llvm::DenseSet<llvm::StringRef> leading) const;

  llvm::DenseMap<llvm::StringRef, Node> nodes_;
};

} // namespace cudalint
