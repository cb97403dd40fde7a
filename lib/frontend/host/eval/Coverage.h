#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

namespace clang {
class FunctionDecl;
class Stmt;
} // namespace clang

namespace cudalint {

/// Why the evaluator passed over code that can run.
enum class HostObstacle : uint8_t { StepLimit, EventLimit, CallDepth, Goto, Catch };

/// What became of a file's host statements. One that is in neither set is dead, or nothing led to it.
struct HostCoverage {
  llvm::DenseSet<const clang::FunctionDecl*> functions;
  llvm::DenseSet<const clang::Stmt*> entered;
  /// On some path; others may have entered it.
  llvm::MapVector<const clang::Stmt*, HostObstacle> skipped;
  /// Loops whose later turns were left out. They mostly repeat the first.
  llvm::DenseSet<const clang::Stmt*> cutShort;
  /// For a strict model: other code that may run without being followed.
  llvm::DenseSet<const clang::Stmt*> hidden;
  /// Such code may call any function whose address is taken.
  bool hidesIndirectCall = false;
};

} // namespace cudalint
