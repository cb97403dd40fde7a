#pragma once

#include "frontend/parse/LinkedUnits.h"

#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/MapVector.h>

namespace cudalint {

/// True for a function of CUDA's runtime API.
bool isRuntimeFunction(const clang::FunctionDecl& function, const LinkedUnits& units);

/// True for `kernel<<<...>>>()`, and for the runtime's functions that do the same.
bool isLaunch(const clang::CallExpr& call, const LinkedUnits& units);

/// The function that an expression names or a construction calls, if any.
const clang::FunctionDecl* functionNamedBy(const clang::Stmt& statement);

const clang::FunctionDecl* kernelNamedBy(const clang::Expr& expression);

/// The operands that may name a kernel without keeping its address: in a launch, or for the runtime.
llvm::SmallVector<const clang::Expr*> kernelOperandsOf(const clang::CallExpr& call, const LinkedUnits& units);

/// Which of the user's host functions refer to which, and which of them have to do with the GPU.
class CallGraph {
public:
  struct Node {
    std::vector<const clang::FunctionDecl*> callees;
    std::vector<const clang::CallExpr*> launches;
    /// It launches a kernel or calls the runtime, itself or through others.
    bool usesGpu = false;
    bool isReferenced = false;
    /// It is in the own unit, or calls or launches something there, itself or through others.
    bool leadsToOwnUnit = false;
    /// It is in the own unit, where nothing calls it.
    bool isOwnEntry = false;
  };

  explicit CallGraph(const LinkedUnits& units);

  /// By definition, in source order.
  const llvm::MapVector<const clang::FunctionDecl*, Node>& nodes() const { return nodes_; }
  bool usesGpu(const clang::FunctionDecl& function) const;
  bool usesGpu(const clang::Stmt& statement);
  /// What the code itself holds.
  Node scan(const clang::Stmt& body);
  /// Whether cudaFuncSetAttribute is called anywhere.
  bool setsAttributes() const { return setsAttributes_; }
  /// Whether cudaGetSymbolAddress is.
  bool takesSymbolAddresses() const { return takesSymbolAddresses_; }
  bool usesTensors() const { return usesTensors_; }

private:
  void add(const clang::FunctionDecl& function);

  const LinkedUnits& units_;
  llvm::MapVector<const clang::FunctionDecl*, Node> nodes_;
  llvm::DenseMap<const clang::Stmt*, bool> statementUsesGpu_;
  bool setsAttributes_ = false;
  bool takesSymbolAddresses_ = false;
  bool usesTensors_ = false;
};

} // namespace cudalint
