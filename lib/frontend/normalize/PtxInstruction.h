#pragma once

#include "frontend/normalize/PtxRegisters.h"
#include "frontend/normalize/PtxSyntax.h"

namespace cudalint {

/// One statement of inline PTX, with its operands as values.
struct PtxInstruction {
  const PtxStatement& statement;
  PrimitiveBuilder& builder;
  PtxRegisters& registers;

  llvm::StringRef mnemonic() const { return statement.mnemonic(); }
  /// The opcode past its mnemonic.
  llvm::StringRef modifiers() const { return llvm::StringRef(statement.opcode).split('.').second; }
  bool has(llvm::StringRef modifier) const { return statement.has(modifier); }
  size_t operandCount() const { return statement.operands.size(); }
  llvm::StringRef operand(size_t index) const {
    return index < operandCount() ? statement.operands[index] : llvm::StringRef();
  }
  llvm::SmallVector<llvm::StringRef, 4> destinations() const {
    if (operand(0).empty() || operand(0).starts_with("[")) return {};
    return ptxMembersOf(operand(0));
  }

  llvm::StringRef typeName() const { return statement.types().empty() ? "b32" : statement.types().back(); }
  bool isSigned() const { return typeName().starts_with("s"); }
  llvm::Type* type() const { return builder.getIntNTy(ptxBitsOf(typeName())); }
  llvm::Value* input(size_t index) const { return registers.read(operand(index), type()); }
  llvm::Value* word(size_t index) const { return registers.read(operand(index), builder.getInt32Ty()); }
  llvm::Value* flag(size_t index) const { return registers.read(operand(index), builder.getInt1Ty()); }
  llvm::Value* address(size_t index) const { return registers.address(operand(index), has("shared")); }

  /// What its modifiers say, with `usual` where they name no ordering.
  MemoryOrder order(llvm::AtomicOrdering usual = llvm::AtomicOrdering::Monotonic) const {
    using enum llvm::AtomicOrdering;
    return {has("acquire")   ? Acquire
            : has("release") ? Release
            : has("acq_rel") ? AcquireRelease
                             : usual,
            scopeAmong(modifiers())};
  }
};

// Each returns false for an instruction that is not of its family, or that it cannot express.

/// Loads, stores and atomics.
bool translateMemoryAccess(const PtxInstruction& instruction);
/// `cp`, `st.async`, `mbarrier` and `mapa`.
bool translateAsyncWork(const PtxInstruction& instruction);
/// `ldmatrix`, `stmatrix`, and what `wmma` and `wgmma` do to memory.
bool translateMatrixAccess(const PtxInstruction& instruction);

} // namespace cudalint
