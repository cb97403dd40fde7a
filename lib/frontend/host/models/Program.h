#pragma once

#include "frontend/host/CallGraph.h"
#include "frontend/host/GlobalUses.h"
#include "model/host/Host.h"

#include <llvm/ADT/SetVector.h>

namespace cudalint {

enum class EntryMode : uint8_t {
  /// The function has no caller in sight.
  Root,
  /// It holds a launch that no root led to.
  Unreached,
  /// Only to see what its parameters' types allow.
  ByTypes,
};

/// What the runs from all entry points of a unit share.
struct HostProgram {
  const LinkedUnits& units;
  CallGraph graph;
  /// By canonical declaration.
  std::map<const clang::Decl*, unsigned> kernelIndices;
  HostModel model;
  /// The kernels that each launch in the source was recorded with.
  std::map<const clang::CallExpr*, std::set<unsigned>> reachedLaunches;
  /// Those that were reached with a pointer to no known kernel.
  llvm::SetVector<const clang::CallExpr*> unresolvedLaunches;

  /// For a strict model.
  std::optional<GlobalUses> globals;
  /// Those that were handed to code which may launch them.
  std::set<unsigned> escapedKernels;

  /// The kernels that cudaFuncSetAttribute was seen to name, on any path; and whether it named an unknown
  /// one.
  std::set<unsigned> attributedKernels;
  bool attributesUnknownKernel = false;

  std::optional<unsigned> indexOf(const clang::FunctionDecl& kernel) const {
    const clang::FunctionDecl* definition = units.definitionOf(kernel);
    const auto found = kernelIndices.find((definition ? *definition : kernel).getCanonicalDecl());
    return found == kernelIndices.end() ? std::nullopt : std::optional(found->second);
  }
};

} // namespace cudalint
