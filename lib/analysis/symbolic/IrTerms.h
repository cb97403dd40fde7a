#pragma once

#include "analysis/facts/KernelFacts.h"

namespace cudalint {

std::optional<TermOp> termOperationOf(unsigned opcode);

/// `phi >> bits` or `phi << bits` in each turn.
struct Shift {
  TermOp op = TermOp::Shl;
  unsigned bits = 0;
};

std::optional<Shift> shiftOf(const llvm::PHINode& phi, const llvm::Loop& loop);

/// Terms for the values of a kernel that its arguments and its launch alone decide.
class IrTerms {
public:
  IrTerms(const KernelFacts& facts, const Launch& launch, llvm::ArrayRef<Term> slots)
      : facts_(facts), launch_(launch), slots_(slots) {}

  virtual ~IrTerms() = default;

  /// Null for any other value.
  Term of(const llvm::Value* value);

  /// What the kernel's assertions demand of its launch.
  std::vector<Term> assumptions();

  /// Conditions that have no term count as met.
  Term conditionToReach(const llvm::BasicBlock* block);

protected:
  /// Null if an operand has no term, or the operation has none.
  virtual Term translate(const llvm::Instruction& instruction);
  /// Stands in for a value that has no term.
  virtual Term unknown(const llvm::Value& /*value*/) { return {}; }
  /// Of a phi that is not at the head of a loop.
  Term ofChoice(const llvm::PHINode& phi);
  const KernelFacts& facts() const { return facts_; }

private:
  const KernelFacts& facts_;
  const Launch& launch_;
  llvm::ArrayRef<Term> slots_;
  llvm::DenseMap<const llvm::Value*, Term> known_;
  unsigned depth_ = 0;
};

} // namespace cudalint
