#pragma once

#include "analysis/execute/Program.h"

namespace cudalint {

/// Gives each scalar of each IR value a register, and each variable its storage.
class RegisterAllocator {
public:
  using Ids = llvm::SmallVector<RegisterId, 1>;

  RegisterAllocator(Program& program, const llvm::DataLayout& layout);

  /// The scalars of a type, with no registers yet.
  llvm::SmallVector<Piece, 4> piecesOf(llvm::Type* type) const;
  /// Allocates them at first sight.
  Ids of(const llvm::Value* value);
  RegisterId scalar(const llvm::Value* value) { return of(value).front(); }
  /// Makes a value that only renames or regroups others share their registers.
  void alias(const llvm::Value* value, Ids ids) { ids_[value] = std::move(ids); }
  RegisterId fresh() { return program_.registers++; }
  RegisterId uniform(UniformValue value);

private:
  void collectPieces(llvm::Type* type, unsigned offset, llvm::SmallVector<Piece, 4>& pieces) const;
  void collectConstant(const llvm::Constant& constant, Ids& ids);
  std::optional<uint64_t> valueOf(const llvm::Constant& constant);
  uint64_t addressOfVariable(const llvm::Value& variable);

  Program& program_;
  const llvm::DataLayout& layout_;
  llvm::DenseMap<const llvm::Value*, Ids> ids_;
  llvm::DenseMap<const llvm::Value*, uint64_t> addresses_;
  /// Every `extern __shared__` array starts at the same place.
  std::optional<uint64_t> dynamicShared_;
};

} // namespace cudalint
