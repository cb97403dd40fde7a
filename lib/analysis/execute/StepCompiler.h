#pragma once

#include "analysis/execute/Registers.h"

namespace cudalint {

/// Appends the steps of one IR instruction after another. What it cannot express becomes approximate.
class StepCompiler {
public:
  StepCompiler(Program& program, RegisterAllocator& registers, const KernelFacts& facts)
      : program_(program), registers_(registers), facts_(facts) {}

  void compile(const llvm::Instruction& instruction);

private:
  bool compileRegrouping(const llvm::Instruction& instruction);
  bool compileCast(const llvm::CastInst& cast);
  bool compileArithmetic(const llvm::Instruction& instruction);
  void compileAddress(const llvm::GetElementPtrInst& address);
  void compileAccess(const llvm::Instruction& instruction);
  void compilePrimitive(Primitive primitive, const llvm::CallInst& call);
  void compileApproximation(Op op, const llvm::Instruction& instruction);

  /// One step for each scalar of the result. Returns the last.
  Step& emitElementwise(Step step, const llvm::Instruction& instruction);
  void attachPieces(Step& step, const llvm::Value& value);

  Program& program_;
  RegisterAllocator& registers_;
  const KernelFacts& facts_;
};

} // namespace cudalint
