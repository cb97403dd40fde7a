#pragma once

#include "model/device/Primitive.h"
#include "model/results/Kernel.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

namespace cudalint {

std::optional<Primitive> primitiveOf(const llvm::Value& value);

/// A primitive at which threads wait for each other.
bool isSyncPoint(const llvm::Value& value);

/// It arrives at or waits for a barrier that counts arrivals, and so keeps state from one use to the next.
bool countsPhases(const llvm::Value& value);

/// Of an atomic access or a fence.
MemoryScope scopeOf(const llvm::Instruction& instruction);
llvm::AtomicOrdering orderOf(const llvm::Instruction& instruction);

/// The address of a load, store or atomic; otherwise null.
const llvm::Value* addressOf(const llvm::Value& value);

/// The constant argument of a primitive that says which slot, register or mode it is.
unsigned selectorOf(const llvm::Value& call, unsigned argument = 0);

Site siteOf(const llvm::Instruction& instruction);

/// The shape of a kernel's control flow.
class Structure {
public:
  /// The edge of a branch that decides whether a block runs.
  struct Control {
    const llvm::BranchInst* branch = nullptr;
    unsigned successor = 0;
  };

  /// Splits blocks, so that each sync point starts one.
  explicit Structure(llvm::Function& kernel);

  /// A topological order in which each loop is contiguous. Lanes that always run the earliest block that any
  /// of them has reached reconverge as soon as they can.
  llvm::ArrayRef<const llvm::BasicBlock*> blocks() const { return order_; }
  unsigned rankOf(const llvm::BasicBlock* block) const { return ranks_.lookup(block); }
  /// Where the paths from a block meet again; null if they never do.
  const llvm::BasicBlock* rejoinOf(const llvm::BasicBlock* block) const;
  llvm::ArrayRef<Control> controlsOf(const llvm::BasicBlock* block) const;
  /// The branches whose outcomes choose among the values of a block's phis.
  llvm::SmallVector<const llvm::BranchInst*> choosersOf(const llvm::BasicBlock* block) const;
  /// The first block in which such a branch can stand.
  unsigned firstChooserRank(const llvm::BasicBlock* block) const;

  const llvm::Function& function() const { return function_; }
  const llvm::DominatorTree& dominators() const { return dominators_; }
  const llvm::LoopInfo& loops() const { return loops_; }

private:
  void arrange(llvm::ArrayRef<const llvm::BasicBlock*> topological, size_t first, const llvm::Loop* loop);

  llvm::Function& function_;
  llvm::DominatorTree dominators_;
  llvm::PostDominatorTree postDominators_;
  llvm::LoopInfo loops_;
  std::vector<const llvm::BasicBlock*> order_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> ranks_;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::SmallVector<Control, 2>> controls_;
};

/// The block's terminator, if it is a conditional branch.
const llvm::BranchInst* conditionalBranchOf(const llvm::BasicBlock& block);

} // namespace cudalint
