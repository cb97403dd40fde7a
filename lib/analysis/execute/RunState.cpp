#include "analysis/execute/RunState.h"

#include "analysis/execute/Address.h"
#include "model/Invariant.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {

RunState::RunState(const Program& compiled, const KernelFacts& known, const Kernel& described,
                   const ExecutionPlan& planned)
    : program(compiled), facts(known), kernel(described), plan(planned) {
  checkInvariant(plan.arguments.size() == facts.lowered.slots.size(), "each slot needs an argument");
  checkInvariant(plan.arrays.size() > program.storage.size(),
                 "the plan starts with the program's own arrays");
  trace.arrays = plan.arrays;
  trace.reachedAccesses.resize(kernel.accesses.size());
  trace.orderedAccesses.resize(kernel.accesses.size());
  trace.lastArrays.resize(kernel.accesses.size());
  trace.branches.resize(kernel.operations.size());
  trace.repeats.resize(program.loops.size());
  trace.cutLoops.resize(program.loops.size());
  uniforms.reserve(program.uniforms.size());
  for (const UniformValue& uniform : program.uniforms) {
    const Argument given =
        uniform.slot == kNone ? Argument{uniform.value, uniform.isTainted} : plan.arguments[uniform.slot];
    Register& filled = uniforms.emplace_back();
    filled.values.fill(given.value);
    filled.tainted = given.isTainted ? kAllLanes : 0;
  }
}

unsigned RunState::arrayOf(uint64_t pointer) const {
  const uint64_t array = address::arrayOf(pointer);
  return array < trace.arrays.size() ? array : 0;
}

llvm::iterator_range<std::deque<Block>::iterator> RunState::cluster() {
  const auto members = std::ranges::equal_range(blocks, block->cluster, {}, &Block::cluster);
  return {members.begin(), members.end()};
}

void RunState::actAs(Block& otherBlock, Warp& otherWarp, llvm::function_ref<void()> act) {
  const llvm::SaveAndRestore asBlock(block, &otherBlock);
  const llvm::SaveAndRestore asWarp(warp, &otherWarp);
  act();
}

void RunState::announcePoison(const Register& value, LaneMask lanes, SiteId site) const {
  const LaneMask used = value.poisoned & lanes;
  const Poison& poison = poisons[value.poison];
  const bool isOwn = poison.warp == warp->index && (poison.lanes & used) != 0;
  const unsigned lane = firstLane(isOwn ? poison.lanes & used : poison.lanes);
  announce(
      &Observer::onPoisonUse,
      PoisonUse{poison, lane, std::max(poison.controls[lane], warp->controls.of(firstLane(used))), site});
}

void RunState::giveUp(GapKind kind, std::string reason, std::optional<SiteId> site) {
  if (!llvm::is_contained(llvm::map_range(trace.gaps, std::mem_fn(&LedgerEntry::reason)), reason))
    trace.gaps.push_back({kind, std::move(reason), site});
}

void RunState::stop(GapKind kind, std::string reason) {
  if (!std::exchange(trace.isStopped, true)) giveUp(kind, std::move(reason));
}

void RunState::forceOrder(std::string reason, std::optional<SiteId> site) {
  if (!std::exchange(trace.hasForcedOrder, true))
    giveUp(GapKind::OrderUnknown, std::move(reason) + ", so later races were not checked", site);
}

void RunState::failToMeet(const BarrierMismatch& mismatch) {
  if (!trace.hasForcedOrder) announce(&Observer::onMismatch, mismatch);
  forceOrder("its threads fail to meet at a barrier", SiteId::operation(mismatch.operation));
}

} // namespace cudalint
