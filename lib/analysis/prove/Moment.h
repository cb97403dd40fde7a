#pragma once

#include "analysis/prove/ProofLaunch.h"

namespace cudalint {

/// Any thread of a launch.
struct AnyThread {
  /// Threads and blocks with different numbers are independent unknowns.
  AnyThread(ProofLaunch& launch, unsigned threadNumber, unsigned blockNumber);

  unsigned number = 0;
  std::array<Number, kAxes> thread;
  std::array<Number, kAxes> block;
  /// That both lie within the launch.
  Claim exists;
};

/// The turn of each loop, counted from 0.
using Turns = std::map<const llvm::Loop*, Number>;

/// A kernel's values as one thread sees them in given turns. A loop that has no turn is one that it has left.
/// What cannot be expressed is an unknown function of the thread and the turns, so all that can happen is
/// allowed.
class Moment {
public:
  /// With `knowsExits`, conditions also say why the loops that it has left ended.
  Moment(ProofLaunch& launch, const AnyThread& thread, Turns turns, bool knowsExits = true)
      : launch_(launch), thread_(thread), turns_(std::move(turns)), knowsExits_(knowsExits) {}

  /// For a pointer, how many bytes into its target it points.
  Number valueOf(const llvm::Value* value);
  /// Holds if the thread gets there, provided that it got to these turns.
  Claim reaches(const llvm::BasicBlock* block);
  /// Also what earlier turns and the assertions on the way have shown.
  Claim executes(const llvm::Instruction& instruction);
  Claim takesEdge(const llvm::BasicBlock* from, const llvm::BasicBlock* to);
  /// That it goes on to the loop's next turn.
  Claim continues(const llvm::Loop& loop);

private:
  Number turnOf(const llvm::Loop& loop);
  Number anyValueOf(const llvm::Instruction& instruction, llvm::ArrayRef<Number> inputs, bool isOfBlock);
  Claim reachesFrom(const llvm::BasicBlock* dominator, const llvm::BasicBlock* block);
  Claim followsItsDominator(const llvm::BasicBlock* block);
  Number translate(const llvm::Instruction& instruction);
  std::optional<Number> ofArithmetic(const llvm::Instruction& instruction);
  std::optional<Number> ofComparison(const llvm::ICmpInst& test);
  std::optional<Number> ofAddress(const llvm::GEPOperator& address);
  std::optional<Number> ofLoopCarried(const llvm::PHINode& phi, const llvm::Loop& loop);
  std::optional<Number> changeOf(const llvm::Value* next, const llvm::PHINode& phi, const llvm::Loop& loop);
  Number ofChoice(const llvm::PHINode& phi);
  Number ofLoad(const llvm::LoadInst& load);
  Number ofPrimitive(Primitive primitive, const llvm::Instruction& call);
  bool isInvariant(const llvm::Value* value, const llvm::Loop& loop, unsigned depth = 0) const;

  ProofLaunch& launch_;
  const AnyThread& thread_;
  Turns turns_;
  bool knowsExits_;
  llvm::DenseMap<const llvm::Value*, Number> values_;
  llvm::DenseMap<const llvm::BasicBlock*, Claim> follows_;
  unsigned depth_ = 0;
};

/// An unknown turn for each loop around the block that has none yet. `owner` sets it apart from others'.
Turns withAnyTurns(Turns turns, const llvm::BasicBlock* block, unsigned owner, ProofLaunch& launch);

} // namespace cudalint
