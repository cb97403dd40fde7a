#include "analysis/execute/Executor.h"

#include "model/Invariant.h"

namespace cudalint {
namespace {

/// Warp instructions. Past the first, only required blocks start; past the second, none does.
constexpr uint64_t kStepsForOptionalBlocks = 40'000;
constexpr uint64_t kStepsForRequiredBlocks = 250'000;
constexpr size_t kMostGlobalWords = 3'000'000;
constexpr size_t kMostWaitingBlocks = 4;
constexpr uint64_t kLargestAwaitedGrid = 32;

} // namespace

Executor::Executor(const Program& program, const KernelFacts& facts, const Kernel& kernel,
                   const ExecutionPlan& plan)
    : state_(program, facts, kernel, plan), memory_(state_), barriers_(state_), mbarriers_(state_, memory_),
      warpFunctions_(state_), interpreter_(state_, memory_, barriers_, mbarriers_, warpFunctions_) {}

void Executor::addObserver(Observer& observer) {
  state_.observers.push_back(&observer);
  if (observer.watchesControlFlow()) state_.controlFlowObservers.push_back(&observer);
}

/// The blocks of a cluster that never meet need not be run together.
Dim3 Executor::groupOfBlocks() const { return state_.facts.usesCluster ? state_.plan.cluster : Dim3(); }

/// Returns its first block; null for a cluster that the grid cuts short, which no GPU would run.
Block* Executor::startCluster(const Dim3& member) {
  const Dim3 size = groupOfBlocks();
  Dim3 origin;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    origin[axis] = member[axis] - member[axis] % size[axis];
    if (origin[axis] + size[axis] > state_.plan.grid[axis]) return nullptr;
  }
  const unsigned cluster = state_.trace.blocks.size();
  for (uint64_t rank = 0; rank < size.count(); ++rank) {
    const Dim3 within = size.placeOf(rank);
    startBlock({origin.x + within.x, origin.y + within.y, origin.z + within.z}, cluster);
  }
  return &state_.blocks[state_.blocks.size() - size.count()];
}

void Executor::startBlock(const Dim3& place, unsigned cluster) {
  Block& block = state_.blocks.emplace_back();
  block.index = state_.trace.blocks.size();
  block.cluster = cluster;
  block.rank = block.index - cluster;
  block.place = place;
  block.shared = memory_.newSharedStore();
  state_.trace.blocks.push_back(place);
  const uint64_t threads = state_.plan.block.count();
  block.warps.resize(llvm::divideCeil(threads, kLanes));
  for (const auto [index, warp] : llvm::enumerate(block.warps)) {
    warp.index = index;
    warp.existing = llvm::maskTrailingOnes<LaneMask>(std::min<uint64_t>(kLanes, threads - index * kLanes));
    warp.loops.resize(state_.program.loops.size());
    warp.lastEffect.fill(kNone);
    warp.makeReady({0, warp.existing});
  }
  state_.announce(&Observer::onBlockStart, block);
}

void Executor::runWarp(Warp& warp) {
  state_.warp = &warp;
  if (warp.registers.empty() && warp.running() != 0) {
    if (spareRegisters_.empty()) spareRegisters_.emplace_back(state_.program.registers);
    warp.registers = std::move(spareRegisters_.back());
    spareRegisters_.pop_back();
    warp.stack.assign(state_.program.granules, Register{.tainted = kAllLanes});
  }
  do {
    while (!warp.ready.empty() && !state_.trace.isStopped) {
      interpreter_.run(warp.ready.pop_back_val());
      if (state_.trace.steps > state_.plan.mostSteps)
        state_.stop(GapKind::Budget,
                    "it runs for more than " + std::to_string(state_.plan.mostSteps) + " warp instructions");
      if (memory_.globalWords() > kMostGlobalWords)
        state_.stop(GapKind::Budget, "it touches more memory than can be tracked");
    }
  } while (!state_.trace.isStopped && warpFunctions_.release(false));
  if (warp.running() != 0 || warp.registers.empty()) return;
  spareRegisters_.push_back(std::exchange(warp.registers, {}));
  warp.stack = {};
}

bool Executor::resume(Warp& warp, Wait::Reason reason, bool isForced) const {
  const size_t before = warp.waits.size();
  llvm::erase_if(warp.waits, [&](const Wait& wait) {
    if (wait.reason != reason ||
        (reason == Wait::Reason::Spin && wait.key == state_.memoryVersion && !isForced))
      return false;
    if (isForced) warp.mustLeaveLoop |= wait.lanes;
    warp.makeReady({wait.segment, wait.lanes});
    return true;
  });
  return warp.waits.size() != before;
}

/// Lets threads of the current cluster go on, by the first means that will. Returns whether there was one.
bool Executor::unblock() {
  const auto cluster = state_.cluster();
  const auto inAnyBlock = [&](llvm::function_ref<bool()> attempt) {
    bool hasMoved = false;
    for (Block& block : cluster) {
      state_.block = &block;
      hasMoved |= attempt();
    }
    return hasMoved;
  };
  const auto resumeAll = [&](Wait::Reason reason) {
    return inAnyBlock([&] {
      return llvm::count_if(state_.block->warps, [&](Warp& warp) { return resume(warp, reason); }) != 0;
    });
  };
  // Spinning warps go first, so that all see a phase end before any starts the next.
  return inAnyBlock([&] {
           return llvm::any_of(state_.block->warps, [](const Warp& warp) { return !warp.ready.empty(); });
         }) ||
         resumeAll(Wait::Reason::Spin) || resumeAll(Wait::Reason::Yield) ||
         inAnyBlock([&] { return barriers_.releaseInBlock(); }) || barriers_.releaseInCluster() ||
         mbarriers_.deliver() || inAnyBlock([&] { return mbarriers_.failProbes(); }) || breakBarriers();
}

/// Of all that wait in the current cluster, the likeliest to be where the counts go wrong.
BarrierMismatch Executor::explainDeadlock() {
  std::vector<BarrierMismatch> waits;
  for (Block& block : state_.cluster())
    for (Warp& warp : block.warps)
      for (const Wait& wait : warp.waits)
        state_.actAs(block, warp, [&] {
          waits.push_back(wait.reason == Wait::Reason::MBarrier ? mbarriers_.explain(wait)
                                                                : barriers_.explain(wait));
        });
  BarrierMismatch cause = std::ranges::max(waits, {}, [](const BarrierMismatch& each) {
    const bool isPlainBarrier = each.id == 0U || each.id >= kFirstHiddenBarrier;
    return std::tuple{each.kind != BarrierMismatch::Kind::Deadlock, !isPlainBarrier, each.actual != 0};
  });
  const auto elsewhere =
      llvm::find_if(waits, [&](const BarrierMismatch& each) { return each.operation != cause.operation; });
  if (cause.kind == BarrierMismatch::Kind::Deadlock && elsewhere != waits.end())
    cause.other = elsewhere->operation;
  return cause;
}

/// If the cluster's threads all wait for each other, lets them go, so that the code behind is still seen.
bool Executor::breakBarriers() {
  const auto cluster = state_.cluster();
  const auto needsMore = [](const Wait& wait) {
    return wait.isPause() || wait.reason == Wait::Reason::GridBarrier ||
           wait.reason == Wait::Reason::WarpFunction;
  };
  if (llvm::all_of(cluster, std::mem_fn(&Block::isFinished))) return false;
  for (const Block& block : cluster)
    if (llvm::any_of(block.warps, [&](const Warp& warp) { return warp.lanesWhere(needsMore) != 0; }))
      return false;
  if (!state_.trace.hasForcedOrder) state_.failToMeet(explainDeadlock());
  for (Block& block : cluster) {
    state_.block = &block;
    barriers_.reset();
    memory_.clobberSharedMemory();
    for (Warp& warp : block.warps) {
      state_.warp = &warp;
      for (const Wait& wait : std::exchange(warp.waits, {}))
        wait.reason == Wait::Reason::MBarrier ? mbarriers_.answer(wait, true)
                                              : warp.makeReady({wait.segment, wait.lanes, true});
    }
  }
  return true;
}

/// Runs a cluster until it ends or needs another block. Returns whether it got anywhere.
bool Executor::advance(Block& member) {
  state_.block = &member;
  const uint64_t stepsBefore = state_.trace.steps;
  do {
    for (Block& block : state_.cluster()) {
      state_.block = &block;
      for (size_t index = 0; index < block.warps.size(); ++index)
        runWarp(block.warps[state_.plan.isReversed ? block.warps.size() - 1 - index : index]);
    }
  } while (!state_.trace.isStopped && unblock());
  return state_.trace.steps != stepsBefore;
}

/// Threads that spin may be waiting for any other block, so a small grid is run whole.
bool Executor::startAwaitedBlocks() {
  const Dim3& grid = state_.plan.grid;
  if (grid.count() > kLargestAwaitedGrid || state_.trace.blocks.size() == grid.count()) return false;
  const size_t before = state_.blocks.size();
  for (uint64_t index = 0; index < grid.count(); ++index)
    if (!llvm::is_contained(state_.trace.blocks, grid.placeOf(index))) startCluster(grid.placeOf(index));
  return state_.blocks.size() != before;
}

/// A barrier that is made of a global counter opens as a grid barrier does, without the blocks that are not
/// run.
bool Executor::letOtherBlocksArrive() {
  const auto awaitsGrid = [&](const Wait& wait) {
    return wait.reason != Wait::Reason::Spin || llvm::any_of(state_.program.loops, [&](const LoopPlan& loop) {
             return loop.header == wait.segment && loop.facts->awaitsGrid;
           });
  };
  if (state_.trace.blocks.size() == state_.plan.grid.count()) return false;
  for (const Block& block : state_.blocks)
    for (const Warp& warp : block.warps)
      if (!llvm::all_of(warp.waits, awaitsGrid)) return false;
  if (!releaseSpinners()) return false;
  state_.giveUp(GapKind::FewerRuns, "it waits for blocks that were not run, which were taken to arrive");
  state_.trace.assumesArrivals = true;
  state_.announce(&Observer::onOtherBlocksArrived);
  memory_.clobberGlobalMemory();
  return true;
}

bool Executor::releaseSpinners() {
  bool hasResumed = false;
  for (Block& block : state_.blocks)
    for (Warp& warp : block.warps) {
      hasResumed |= resume(warp, Wait::Reason::Spin, true);
      hasResumed |= resume(warp, Wait::Reason::Arrivals);
    }
  return hasResumed;
}

// What the spinning threads wait for would come from the host, or from an operation that is not modelled.
void Executor::breakDeadlock() {
  if (releaseSpinners())
    return state_.forceOrder("a thread waits for a value that no block that was run writes", {});
  state_.forceOrder("its barriers could not be followed", {});
  bool hasResumed = false;
  for (Block& block : state_.blocks) {
    state_.block = &block;
    for (Warp& warp : block.warps) {
      state_.warp = &warp;
      hasResumed |= warpFunctions_.release(true);
    }
  }
  state_.trace.isStopped |= !hasResumed;
}

void Executor::runBlock(const PlannedBlock& planned) {
  checkInvariant(planned.place.x < state_.plan.grid.x && planned.place.y < state_.plan.grid.y &&
                     planned.place.z < state_.plan.grid.z,
                 "a block lies in its grid");
  if (state_.trace.isStopped || llvm::is_contained(state_.trace.blocks, planned.place)) return;
  const uint64_t allowance = state_.plan.isExact() ? state_.plan.mostSteps
                             : planned.isRequired  ? kStepsForRequiredBlocks
                                                   : kStepsForOptionalBlocks;
  if (state_.trace.steps > allowance || state_.blocks.size() >= kMostWaitingBlocks) {
    if (planned.isRequired) state_.giveUp(GapKind::FewerRuns, "its blocks take so long that fewer were run");
    return;
  }
  Block* first = startCluster(planned.place);
  if (!first) return;
  advance(*first);
  if (!llvm::all_of(state_.cluster(), std::mem_fn(&Block::isFinished))) return;
  for (const Block& block : state_.cluster())
    state_.announce(&Observer::onBlockEnd, block);
  state_.blocks.resize(state_.blocks.size() - groupOfBlocks().count());
}

void Executor::finish() {
  while (!state_.trace.isStopped && !llvm::all_of(state_.blocks, std::mem_fn(&Block::isFinished))) {
    bool hasMoved = false;
    for (Block& block : state_.blocks)
      if (block.rank == 0) hasMoved |= advance(block);
    if (hasMoved) continue;
    // The blocks that are not run have written their share by the time of a grid barrier.
    if (barriers_.releaseInGrid())
      memory_.clobberGlobalMemory();
    else if (!(state_.plan.isHurried && letOtherBlocksArrive()) && !startAwaitedBlocks() &&
             !letOtherBlocksArrive())
      breakDeadlock();
  }
  if (state_.poisons.hasOverflowed())
    state_.giveUp(GapKind::Budget, "it makes more undefined values than can be tracked");
}

} // namespace cudalint
