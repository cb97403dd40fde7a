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
  /// Its number within the block.
  Number rank;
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

  Number turnOf(const llvm::Loop& loop);
  /// The same thread in another turn of that loop.
  Moment inTurn(const llvm::Loop& loop, const Number& turn) const;
  /// An unknown of its own for each turn, and for each thread or block that may have another value.
  Number anyValueOf(const llvm::Instruction& instruction);
  Number anyValueOf(const llvm::Instruction& instruction, llvm::ArrayRef<Number> inputs, Sharers sharers);
  /// Gives phis of that loop these values, whatever the turn.
  void run(const llvm::Loop& loop, llvm::ArrayRef<const llvm::PHINode*> phis, llvm::ArrayRef<int64_t> values);
  bool isRunning() const { return isRunning_; }

  ProofLaunch& launch() const { return launch_; }
  const AnyThread& thread() const { return thread_; }

private:
  llvm::SmallVector<Number> placeOf(Sharers sharers, const llvm::Loop* innermost);
  /// That the thread got through the turn before this one.
  Claim cameRound(const llvm::Loop& loop);
  Claim reachesFrom(const llvm::BasicBlock* dominator, const llvm::BasicBlock* block);
  Claim followsItsDominator(const llvm::BasicBlock* block);
  Number translate(const llvm::Instruction& instruction);
  std::optional<Number> ofArithmetic(const llvm::Instruction& instruction);
  std::optional<Number> ofComparison(const llvm::ICmpInst& test);
  std::optional<Number> ofAddress(const llvm::GEPOperator& address);
  Number ofChoice(const llvm::PHINode& phi);
  Number ofPrimitive(Primitive primitive, const llvm::Instruction& call);

  ProofLaunch& launch_;
  const AnyThread& thread_;
  Turns turns_;
  bool knowsExits_;
  llvm::DenseMap<const llvm::Value*, Number> values_;
  llvm::DenseMap<const llvm::BasicBlock*, Claim> follows_;
  llvm::DenseSet<const llvm::Loop*> left_;
  bool isRunning_ = false;
  unsigned depth_ = 0;
};

/// One thread's moments, so that accesses in the same turns share their values.
class Moments {
public:
  Moments(ProofLaunch& launch, const AnyThread& thread) : launch_(launch), thread_(thread) {}

  /// In those turns, and in any turn of the other loops around the block.
  Moment& at(const llvm::BasicBlock* block, Turns turns = {});

private:
  ProofLaunch& launch_;
  const AnyThread& thread_;
  std::map<std::map<const llvm::Loop*, decltype(Number::terms)>, Moment> moments_;
};

bool isWord(const llvm::Value& value);
Bounds boundsOf(const llvm::Type& type);

/// The owner of the turns that two threads are in together. Their own go by their numbers.
inline constexpr unsigned kOfBoth = 2;

/// An unknown turn for each loop around the block that has none yet. `owner` sets it apart from others'.
Turns withAnyTurns(Turns turns, const llvm::BasicBlock* block, unsigned owner, ProofLaunch& launch);

} // namespace cudalint
