#pragma once

#include "frontend/normalize/PrimitiveBuilder.h"

#include <llvm/ADT/StringMap.h>

#include <map>

namespace cudalint {

/// The values that the operands and registers of one asm statement hold, as its instructions are translated.
class PtxRegisters {
public:
  PtxRegisters(llvm::CallInst& call, PrimitiveBuilder& builder);

  /// A register, a special register, a literal or a packed `{a,b}`, in that type.
  llvm::Value* read(llvm::StringRef operand, llvm::Type* type);
  /// `[$0+8]`.
  llvm::Value* address(llvm::StringRef operand, bool isShared);
  /// Unpacks into `{a,b}`.
  void write(llvm::StringRef operand, llvm::Value* value);
  /// What is held by the registers among `operands`.
  llvm::SmallVector<llvm::Value*> inputsAmong(llvm::ArrayRef<std::string> operands);
  /// The type of the asm statement's output of that name; i32 for other registers.
  llvm::Type* typeOf(llvm::StringRef operand) const;
  llvm::Value* held(llvm::StringRef operand) const { return values_.lookup(operand); }

  /// Around a branch, these registers go through memory, which the normaliser then promotes again.
  void spill(llvm::ArrayRef<llvm::StringRef> names);
  void reload();

  /// The value of the whole asm statement; null if it has no outputs.
  llvm::Value* result();

private:
  llvm::CallInst& call_;
  PrimitiveBuilder& builder_;
  llvm::StringMap<llvm::Value*> values_;
  std::map<std::string, llvm::AllocaInst*> spilled_;
  llvm::SmallVector<llvm::Type*> outputTypes_;
};

} // namespace cudalint
