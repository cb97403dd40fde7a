#pragma once

#include "analysis/execute/ExecutionPlan.h"
#include "analysis/execute/Observer.h"

#include <deque>

namespace cudalint {

/// What the parts of the executor share, and all that an observer may read.
struct RunState {
  RunState(const Program& compiled, const KernelFacts& known, const Kernel& described,
           const ExecutionPlan& planned);

  Register& operator[](RegisterId id) {
    return (id & kUniformRegister) != 0 ? uniforms[id & ~kUniformRegister] : warp->registers[id];
  }
  const Register& operator[](RegisterId id) const {
    return (id & kUniformRegister) != 0 ? uniforms[id & ~kUniformRegister] : warp->registers[id];
  }

  ThreadId threadOf(const Dim3& place, unsigned warpIndex, unsigned lane) const {
    return {place, plan.block.placeOf(warpIndex * kLanes + lane)};
  }
  ThreadId threadOf(const Warp& some, unsigned lane) const {
    return threadOf(block->place, some.index, lane);
  }
  /// Zero, which is null's, for a pointer that leads nowhere.
  unsigned arrayOf(uint64_t pointer) const;

  /// The blocks that are run together with the current one, by rank.
  llvm::iterator_range<std::deque<Block>::iterator> cluster();
  /// Makes another warp the current one for a while.
  void actAs(Block& otherBlock, Warp& otherWarp, llvm::function_ref<void()> act);

  template <typename... Parameters, typename... Arguments>
  void announce(void (Observer::*event)(Parameters...), const Arguments&... arguments) const {
    for (Observer* observer : observers)
      (observer->*event)(arguments...);
  }
  /// Announces any poison in those lanes.
  void use(const Register& value, LaneMask lanes, SiteId site) const {
    if ((value.poisoned & lanes) != 0 && value.poison != 0) announcePoison(value, lanes, site);
  }
  void addPoison(const Poison& poison, Register& result) { poisons.add(poison, result, warp->running()); }

  void giveUp(GapKind kind, std::string reason, std::optional<SiteId> site = std::nullopt);
  void stop(GapKind kind, std::string reason);
  void forceOrder(std::string reason, std::optional<SiteId> site);
  /// Announces it, and forces the order.
  void failToMeet(const BarrierMismatch& mismatch);

  const Program& program;
  const KernelFacts& facts;
  const Kernel& kernel;
  const ExecutionPlan& plan;
  std::vector<Observer*> observers;
  std::vector<Observer*> controlFlowObservers;

  Trace trace;
  std::vector<Register> uniforms;
  PoisonTable poisons;
  /// Those that have started and not finished.
  std::deque<Block> blocks;
  Block* block = nullptr;
  Warp* warp = nullptr;
  /// Goes up when memory that a thread may be waiting on changes.
  uint64_t memoryVersion = 0;
  ChannelId channels = 0;

private:
  void announcePoison(const Register& value, LaneMask lanes, SiteId site) const;
};

} // namespace cudalint
