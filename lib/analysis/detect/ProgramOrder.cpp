#include "analysis/detect/ProgramOrder.h"

namespace cudalint {
namespace {

/// Whether a thread can get from one access to the other without passing a barrier.
bool leadsFreelyTo(AccessId from, AccessId to, const KernelFacts& facts) {
  const llvm::BasicBlock* start = facts.accesses[from].instruction->getParent();
  const llvm::BasicBlock* goal = facts.accesses[to].instruction->getParent();
  if (start == goal && from < to) return true;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 16> seen;
  for (llvm::SmallVector<const llvm::BasicBlock*> pending{start}; !pending.empty();)
    for (const llvm::BasicBlock* next : llvm::successors(pending.pop_back_val()))
      if (primitiveOf(next->front()) != Primitive::Barrier && seen.insert(next).second)
        pending.push_back(next);
  return seen.contains(goal);
}

bool isBackward(const Race& race, const KernelFacts& facts, const Kernel& kernel) {
  const MemoryEvent& first = race.first;
  const MemoryEvent& second = race.second;
  if (first.thread.block != second.thread.block || first.access == second.access) return false;
  const AsyncQueue queue =
      std::max(kernel.accesses[first.access].queue, kernel.accesses[second.access].queue);
  if (queue != AsyncQueue::None) {
    if (first.turn && facts.accesses[first.access].pipeline == facts.accesses[second.access].pipeline)
      return std::pair{second.turn, second.access} < std::pair{first.turn, first.access};
    // A producer and a consumer have a loop each, and only the run relates their turns.
    return !(first.turn && second.turn) && first.thread != second.thread && queue == AsyncQueue::Copy &&
           second.access < first.access;
  }
  const bool leadsForth = leadsFreelyTo(first.access, second.access, facts);
  const bool leadsBack = leadsFreelyTo(second.access, first.access, facts);
  return leadsForth == leadsBack ? first.access > second.access : leadsBack;
}

} // namespace

bool putInProgramOrder(Race& race, const KernelFacts& facts, const Kernel& kernel) {
  if (!isBackward(race, facts, kernel)) return false;
  std::swap(race.first, race.second);
  return true;
}

bool isInCutLoop(AccessId id, const RunState& state) {
  return llvm::any_of(llvm::enumerate(state.facts.loops), [&](const auto& loop) {
    return state.trace.cutLoops[loop.index()] &&
           loop.value().first->contains(state.facts.accesses[id].instruction);
  });
}

} // namespace cudalint
