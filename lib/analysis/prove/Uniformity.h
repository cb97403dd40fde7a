#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Analysis/LoopInfo.h>

namespace cudalint {

class ProofLaunch;

/// Who has the same value as a thread does, in the same turns.
enum class Sharers : uint8_t { Grid, Block, None };

/// Threads that read one place in one phase read one value, unless they race with a store to it. So what this
/// says holds up to a kernel's first race, which is enough to show that there is none.
class Uniformity {
public:
  explicit Uniformity(ProofLaunch& launch) : launch_(launch) {}

  Sharers of(const llvm::Value* value);
  /// Of the turn in which a thread leaves it.
  Sharers ofLastTurn(const llvm::Loop& loop);
  /// Of what a load gives at one address.
  Sharers ofMemory(const llvm::LoadInst& load);

private:
  Sharers givenItsOperands(const llvm::Instruction& instruction);

  ProofLaunch& launch_;
  llvm::DenseMap<const llvm::Value*, Sharers> known_;
};

} // namespace cudalint
