#pragma once

#include "analysis/facts/KernelFacts.h"

namespace cudalint {

/// Terms for the values of a kernel that its arguments and its launch alone decide.
class IrTerms {
public:
  IrTerms(const KernelFacts& facts, const Launch& launch, llvm::ArrayRef<Term> slots)
      : facts_(facts), launch_(launch), slots_(slots) {}

  /// Also gives terms to what one thread computes from its indices. Call it before anything else.
  void focusOn(const ThreadId& thread) { thread_ = thread; }

  /// Null for any other value.
  Term of(const llvm::Value* value);

  /// What the kernel's assertions demand of its launch.
  std::vector<Term> assumptions();

private:
  Term translate(const llvm::Instruction& instruction);
  Term ofPhi(const llvm::PHINode& phi);
  /// Conditions that have no term count as met.
  Term conditionToReach(const llvm::BasicBlock* block);

  const KernelFacts& facts_;
  const Launch& launch_;
  llvm::ArrayRef<Term> slots_;
  llvm::DenseMap<const llvm::Value*, Term> known_;
  std::optional<ThreadId> thread_;
  unsigned depth_ = 0;
};

} // namespace cudalint
