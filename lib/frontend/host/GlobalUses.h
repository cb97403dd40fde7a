#pragma once

#include "frontend/parse/LinkedUnits.h"

#include <llvm/ADT/SetVector.h>

namespace cudalint {

/// What the user's host code as a whole does with its global variables and its functions.
class GlobalUses {
public:
  explicit GlobalUses(const LinkedUnits& units);

  /// After it is initialised.
  bool mayChange(const clang::VarDecl& variable) const;
  /// Those that may be called without being named: through a pointer, as an overrider, or by a library.
  llvm::ArrayRef<const clang::FunctionDecl*> indirectCallees() const {
    return indirectCallees_.getArrayRef();
  }
  /// Of members, and of variables with static storage.
  llvm::ArrayRef<const clang::Expr*> initializers() const { return initializers_; }

private:
  void note(const clang::Stmt& code);

  const LinkedUnits& units_;
  llvm::DenseSet<const clang::Decl*> written_;
  llvm::SetVector<const clang::FunctionDecl*> indirectCallees_;
  std::vector<const clang::Expr*> initializers_;
  bool hasMain_ = false;
  bool callsOutOfSight_ = false;
};

} // namespace cudalint
