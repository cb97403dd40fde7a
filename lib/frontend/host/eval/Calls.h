#pragma once

#include "frontend/host/eval/Part.h"

namespace cudalint {

/// Sends each call to a model or into the function's body, or else assumes what it may have done.
class CallEvaluator : EvaluatorPart {
public:
  using EvaluatorPart::EvaluatorPart;

  Value evaluate(const clang::CallExpr& call);
  Value dispatch(const HostCall& call);
  Value invoke(const clang::FunctionDecl& definition, const Position& site, const Value& self,
               llvm::ArrayRef<Value> arguments);
  bool shouldFollow(const clang::FunctionDecl& function);

private:
  Value evaluateLaunch(const clang::CUDAKernelCallExpr& call);
  Value callOpaque(const HostCall& call);
  // For a strict model.
  void hideBodyOf(const clang::FunctionDecl& function);
  void allowForLibrarysCalls(const HostCall& call);
  void allowForUnseenCode(const HostCall& call);
  bool hasCompileError(const clang::FunctionDecl& definition);

  /// Code that is not followed gives the same result for the same arguments.
  std::map<uint64_t, Value> opaqueResults_;
  /// How often each container that is not modelled has gained or lost elements.
  std::map<uint64_t, uint64_t> reshapings_;
  llvm::DenseMap<const clang::FunctionDecl*, bool> hasCompileError_;
};

} // namespace cudalint
