#include "checks/support/Races.h"

#include "checks/support/Wording.h"

namespace cudalint {
namespace {

/// An array with a longer outer axis holds rows, not stages.
constexpr uint64_t kMostStages = 16;

Diagnosis diagnoseThreads(const Race& race, const Access& first, const Access& second, const Run& run,
                          const FixOffer& offer) {
  const Access& writer = second.op == AccessOp::Load ? first : second;
  const bool spansBlocks = race.first.thread.block != race.second.thread.block;
  const bool isOneStatement = first.site.position.line == second.site.position.line;
  const std::string gridStride =
      offer.isRuledOut
          ? "make the loop's turns independent, then give each thread its own with a grid-stride loop"
          : "give each thread its own elements with a grid-stride loop: start at "
            "blockIdx.x * blockDim.x + threadIdx.x "
            "and step by blockDim.x * gridDim.x";
  if (race.kind == Race::Kind::KeyedUpdate)
    return {"several can update one element at once", "update it with atomicAdd or another atomic"};
  if (spansBlocks && writer.space == MemorySpace::Shared)
    return {"nothing orders the blocks of the cluster",
            "call the cluster's sync() between the two accesses; __syncthreads() orders only one block"};
  if (isPlainBesideAtomic(first, second) || isPlainBesideAtomic(second, first))
    return {"a plain update meets an atomic one", "make this update atomic too"};
  if (isOneStatement && writer.walksFar && writer.space == MemorySpace::Global &&
      (writer.threadAxes | writer.blockAxes) == 0)
    return {"each one runs the whole loop", gridStride};
  if (isOneStatement && spansBlocks && writer.blockAxes == 0 && writer.threadAxes != 0)
    return {"every block uses the same indices",
            writer.walks ? gridStride : "add blockIdx to the index, or launch one block"};
  if (isOneStatement && writer.isUpdate && (writer.threadAxes == 0 || spansBlocks))
    return {"several update it at once", "use atomicAdd or another atomic, or reduce within the block first"};
  if (isOneStatement && first.isUpdate && second.isUpdate && !writer.isVolatile &&
      writer.space == MemorySpace::Global)
    return {"several update it at once",
            "give each thread an index of its own, along every axis of the block; or use an atomic"};
  if (spansBlocks)
    return {"nothing orders one block after another", "give each block its own elements, or split the kernel "
                                                      "in two; __syncthreads() orders only one block"};
  if (first.op == AccessOp::Store && second.op == AccessOp::Store && isOneStatement)
    return {"several write it, with different values",
            "let one thread write it, or give each its own element"};
  if (writer.isVolatile && isInOneWarp(race.first, race.second, run))
    return {"the lanes of a warp do not run in lock step",
            "separate the read from the write with __syncwarp(), or use __shfl_down_sync"};
  if (isOneStatement)
    return {"one reads what another is writing", "read into a variable, call __syncthreads(), then write"};

  const bool readsFirst = first.op == AccessOp::Load;
  return {readsFirst ? "it is overwritten while others may still be reading it"
                     : "others may use it before it is written",
          "call __syncthreads() between the two accesses, where every thread of the block gets to it"};
}

Diagnosis diagnoseFence(const Race& race) {
  const bool spansBlocks = race.first.thread.block != race.second.thread.block;
  const std::string fence = spansBlocks ? "__threadfence()" : "__threadfence_block()";
  const std::string scope = spansBlocks ? ", with the scope of the device" : "";
  if (race.kind == Race::Kind::Unreleased)
    return {spansBlocks ? "no fence orders it between blocks" : "no fence orders it before the flag",
            "call " + fence +
                " after the first access and before the flag is written, or give that write release order" +
                scope};
  return {"no fence orders it after the flag",
          "call " + fence + " after the flag is read or the lock is taken, or give that read acquire order" +
              scope};
}

std::string agentOf(const Access& access) { return access.queue == AsyncQueue::Matrix ? "wgmma" : "copy"; }

Diagnosis diagnoseFlight(const Race& race, const Access& first, const Access& second) {
  if (first.queue == AsyncQueue::None && first.op == AccessOp::Load)
    return {"the stage is refilled while others may still be reading it",
            "start the copy only after a barrier that follows the reads, or use one more stage"};
  if (first.queue == AsyncQueue::None)
    return {"the " + agentOf(second) + " may start before it is written", "put a barrier between the two"};
  const std::string agent = agentOf(first);
  const std::string harm = first.op == AccessOp::Store
                               ? "it is used before the copy into it is known to be done"
                               : "it is overwritten while the " + agent + " may still be reading it";
  switch (race.flight) {
  case FlightState::Uncommitted: return {harm, "commit the " + agent + " and wait for its group first"};
  case FlightState::Committed: return {harm, "wait for the " + agent + "'s group first"};
  case FlightState::LeftByWait:
    return {"the wait leaves its " + agent + " in flight",
            "let the wait leave fewer groups pending, and commit one in every turn"};
  case FlightState::Tracked:
    return {harm, "wait at the copy's mbarrier first, for the phase that the copy ends"};
  case FlightState::Waited: break;
  }
  return {"only the thread that started the " + agent + " waits for it",
          "put a barrier after the wait, which covers a thread's own work and no other's"};
}

std::string actionOf(const Access& access) {
  if (access.queue == AsyncQueue::None) return verbOf(access.op);
  const std::string direction = access.op == AccessOp::Load ? " from" : " into";
  return "starts a " + agentOf(access) + direction;
}

std::string stageOf(const Race& race, const Array& array, const Access& access) {
  std::string element = elementOf(array, race.offset, access);
  if (array.extents.size() < 2 || array.extents[0] > kMostStages || !array.bytes) return element;
  return llvm::formatv("{0} (stage {1})", element,
                       race.offset / (*array.bytes / static_cast<int64_t>(array.extents[0])));
}

std::string turnOf(const MemoryEvent& event) {
  return event.turn ? " in turn " + std::to_string(*event.turn) : "";
}

} // namespace

bool isAsync(const Race& race, const Kernel& kernel) {
  return kernel.accesses[race.first.access].queue != AsyncQueue::None ||
         kernel.accesses[race.second.access].queue != AsyncQueue::None;
}

bool isInOneWarp(const MemoryEvent& first, const MemoryEvent& second, const Run& run) {
  const auto warpOf = [&](const Dim3& thread) {
    return (thread.x + run.block.x * (thread.y + run.block.y * thread.z)) / 32;
  };
  return first.thread.block == second.thread.block &&
         warpOf(first.thread.thread) == warpOf(second.thread.thread);
}

bool isPlainBesideAtomic(const Access& one, const Access& other) {
  return one.op != AccessOp::Atomic && one.isUpdate && other.op == AccessOp::Atomic &&
         one.space == MemorySpace::Global;
}

Diagnosis diagnose(const Race& race, const Kernel& kernel, const Run& run, const FixOffer& offer) {
  const Access& first = kernel.accesses[race.first.access];
  const Access& second = kernel.accesses[race.second.access];
  if (race.lacksFence()) return diagnoseFence(race);
  if (race.kind == Race::Kind::NarrowScope)
    return {"the atomic's scope does not span both threads",
            "give it the scope of the device, as atomicAdd has and atomicAdd_block has not"};
  if (race.kind == Race::Kind::OutlivesBlock)
    return {"the block that owns it may have ended",
            "call the cluster's sync() before any of its blocks leaves the kernel"};
  if (isAsync(race, kernel)) return diagnoseFlight(race, first, second);
  return diagnoseThreads(race, first, second, run, offer);
}

std::string witnessOf(const Race& race, const Kernel& kernel, const Run& run) {
  const Access& first = kernel.accesses[race.first.access];
  const Access& second = kernel.accesses[race.second.access];
  const Array& array = run.arrays[race.array];
  if (race.kind == Race::Kind::KeyedUpdate)
    return "each reads an element and writes it back, so that updates of the same element are lost";
  if (race.kind == Race::Kind::OutlivesBlock)
    return llvm::formatv("{0} {1} {2} of block {3}, which does not wait for that",
                         threadName(race.first.thread, run), verbOf(first.op),
                         elementOf(array, race.offset, first), race.second.thread.block.str());
  const bool spansBlocks = race.first.thread.block != race.second.thread.block;
  const std::string other =
      spansBlocks ? threadName(race.second.thread, run) : "thread " + race.second.thread.thread.str();
  if (isAsync(race, kernel))
    return llvm::formatv("{0} {1} {2}{3}, and {4} {5} it{6}", threadName(race.first.thread, run),
                         actionOf(first), stageOf(race, array, second), turnOf(race.first),
                         race.first.thread == race.second.thread ? "then" : other, actionOf(second),
                         turnOf(race.second));
  return llvm::formatv("{0} {1} {2} and {3} {4} it{5}", threadName(race.first.thread, run), verbOf(first.op),
                       elementOf(array, race.offset, second), other, verbOf(second.op),
                       spansBlocks || race.lacksFence() ? "" : ", with no barrier between");
}

} // namespace cudalint
