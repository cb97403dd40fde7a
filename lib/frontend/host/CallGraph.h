#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/MapVector.h>

namespace cudalint {

/// True for a function of CUDA's runtime API.
bool isRuntimeFunction(const clang::FunctionDecl& function, const ParsedUnit& unit);

/// Which of the user's host functions refer to which, and which of them have to do with the GPU.
class CallGraph {
public:
  struct Node {
    std::vector<const clang::FunctionDecl*> callees;
    std::vector<const clang::CallExpr*> launches;
    /// It launches a kernel or calls the runtime, itself or through others.
    bool usesGpu = false;
    bool isReferenced = false;
  };

  explicit CallGraph(ParsedUnit& unit);

  /// By definition, in source order.
  const llvm::MapVector<const clang::FunctionDecl*, Node>& nodes() const { return nodes_; }
  bool usesGpu(const clang::FunctionDecl& function) const;
  bool usesGpu(const clang::Stmt& statement);
  /// Whether cudaFuncSetAttribute is called anywhere.
  bool setsAttributes() const { return setsAttributes_; }

private:
  Node scan(const clang::Stmt& body);

  ParsedUnit& unit_;
  llvm::MapVector<const clang::FunctionDecl*, Node> nodes_;
  llvm::DenseMap<const clang::Stmt*, bool> statementUsesGpu_;
  bool setsAttributes_ = false;
};

} // namespace cudalint
