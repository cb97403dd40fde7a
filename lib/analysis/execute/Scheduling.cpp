#include "analysis/execute/Address.h"
#include "analysis/execute/Machine.h"

namespace cudalint {
namespace {

/// Warp instructions. Past the first, only required blocks start; past the second, none does; at the third
/// the run stops.
constexpr uint64_t kStepsForOptionalBlocks = 40'000;
constexpr uint64_t kStepsForRequiredBlocks = 250'000;
constexpr uint64_t kMostSteps = 6'000'000;
constexpr size_t kMostShadowBytes = size_t{256} << 20;
constexpr size_t kMostWaitingBlocks = 4;

/// Where rows lie closer together than the grid is wide, the block that writes where the first one's second
/// row starts is far from it, and would never be picked as a neighbour.
std::set<Dim3> overlappingBlocksOf(const Execution& execution, const ExecutionPlan& plan,
                                   const Kernel& kernel) {
  constexpr size_t kMostBlocks = 2;
  std::set<Dim3> places;
  for (const auto [id, access] : llvm::enumerate(kernel.accesses)) {
    const auto footprintIn = [&](const Dim3& block) {
      const std::vector<Footprint>* footprints = execution.footprintsOf(block);
      return footprints ? (*footprints)[id] : Footprint();
    };
    const Footprint first = footprintIn({0, 0, 0});
    if (access.op != AccessOp::Store || first.isEmpty()) continue;
    std::array<int64_t, kAxes> distances{};
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      Dim3 next{0, 0, 0};
      next[axis] = 1;
      if (const Footprint neighbour = footprintIn(next); !neighbour.isEmpty())
        distances[axis] = neighbour.lowest - first.lowest;
    }
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      for (unsigned outer = 0; outer < kAxes && distances[axis] > 0; ++outer) {
        Dim3 place{0, 0, 0};
        place[axis] = distances[outer] / static_cast<int64_t>(plan.block[outer]) / distances[axis];
        if (place[axis] > 1 && place[axis] < plan.grid[axis] - 1 && places.size() < kMostBlocks)
          places.insert(place);
      }
    }
  }
  return places;
}

} // namespace

const std::vector<Footprint>* Execution::footprintsOf(const Dim3& block) const {
  const auto found = llvm::find_if(footprints, [&](const auto& each) { return each.first == block; });
  return found == footprints.end() ? nullptr : &found->second;
}

Execution execute(const Program& program, const KernelFacts& facts, const Kernel& kernel,
                  const ExecutionPlan& plan) {
  return Machine(program, facts, kernel, plan).run();
}

Machine::Machine(const Program& program, const KernelFacts& facts, const Kernel& kernel,
                 const ExecutionPlan& plan)
    : program_(program), facts_(facts), kernel_(kernel), plan_(plan), arrays_(plan.arrays.size()),
      lastArrays_(kernel.accesses.size()), suspicions_(1) {
  result_.arrays = plan.arrays;
  result_.reachedAccesses.resize(kernel.accesses.size());
  result_.takenSides.resize(kernel.operations.size());
  if (plan.measuresCosts) meter_.emplace(program, kernel, plan);
  for (const UniformValue& uniform : program.uniforms) {
    const Argument given =
        uniform.slot == kNone ? Argument{uniform.value, uniform.isMadeUp} : plan.arguments[uniform.slot];
    Register& filled = uniforms_.emplace_back();
    filled.values.fill(given.value);
    filled.madeUp = given.isMadeUp ? kAllLanes : 0;
  }
  for (const auto [index, storage] : llvm::enumerate(program.storage))
    arrays_[index + 1] = {.isShadowed =
                              storage.contents.empty() && storage.array.space != MemorySpace::Constant,
                          .storage = &storage};
  for (const auto [index, slot] : llvm::enumerate(facts.lowered.slots)) {
    const uint64_t array = address::arrayOf(plan.arguments[index].value);
    if (slot.kind == Slot::Kind::Pointer && facts.writtenSlots.hasSlot(index) && array < arrays_.size())
      arrays_[array].isShadowed = true;
  }
}

ThreadId Machine::threadOf(const Dim3& block, unsigned warp, unsigned lane) const {
  return {block, plan_.block.placeOf(warp * kLanes + lane)};
}

void Machine::stop(std::string gap) {
  if (!isStopped_ && result_.gap.empty()) result_.gap = std::move(gap);
  isStopped_ = true;
}

void Machine::startBlock(const Dim3& place) {
  Block& block = blocks_.emplace_back();
  block.index = result_.footprints.size();
  block.place = place;
  result_.footprints.emplace_back(place, std::vector<Footprint>(kernel_.accesses.size()));
  if (meter_) meter_->startBlock(place);
  for (uint64_t first = 0; first < plan_.block.count(); first += kLanes) {
    Warp& warp = block.warps.emplace_back();
    warp.index = first / kLanes;
    warp.existing = llvm::maskTrailingOnes<LaneMask>(std::min<uint64_t>(kLanes, plan_.block.count() - first));
    warp.loops.resize(program_.loops.size());
    warp.lastEffect.fill(kNone);
    warp.makeReady({0, warp.existing});
  }
}

void Machine::runWarp(Warp& warp) {
  warp_ = &warp;
  if (warp.registers.empty() && warp.running() != 0) {
    if (spareRegisters_.empty()) spareRegisters_.emplace_back(program_.registers);
    warp.registers = std::move(spareRegisters_.back());
    spareRegisters_.pop_back();
    warp.stack.assign(program_.granules, Register{.madeUp = kAllLanes});
  }
  do {
    while (!warp.ready.empty() && !isStopped_) {
      runSegment(warp.ready.pop_back_val());
      if (result_.steps > kMostSteps)
        stop("it runs for more than " + std::to_string(kMostSteps) + " warp instructions");
      if (global_.bytesUsed() > kMostShadowBytes) stop("it touches more memory than can be tracked");
    }
  } while (!isStopped_ && releaseWarpFunctions(false));
  if (warp.running() != 0 || warp.registers.empty()) return;
  spareRegisters_.push_back(std::exchange(warp.registers, {}));
  warp.stack = {};
}

bool Machine::resume(Warp& warp, Wait::Reason reason, bool isForced) {
  const size_t before = warp.waits.size();
  llvm::erase_if(warp.waits, [&](const Wait& wait) {
    if (wait.reason != reason || (reason == Wait::Reason::Spin && wait.key == memoryVersion_ && !isForced))
      return false;
    if (isForced) {
      warp.mustLeaveLoop |= wait.lanes;
      forEachLane(wait.lanes, [&](unsigned lane) { warp.horizons[lane] = {now_ + 1, now_ + 1}; });
    }
    warp.makeReady({wait.segment, wait.lanes});
    return true;
  });
  return warp.waits.size() != before;
}

/// Runs a block until it ends or needs another block. Returns whether it got anywhere.
bool Machine::advance(Block& block) {
  block_ = &block;
  const uint64_t stepsBefore = result_.steps;
  for (bool hasMoved = true; hasMoved && !isStopped_;) {
    for (Warp& warp : block.warps)
      runWarp(warp);
    // Spinning warps go first, so that all see a phase end before any starts the next.
    hasMoved = false;
    for (const Wait::Reason reason : {Wait::Reason::Spin, Wait::Reason::Yield})
      if (!hasMoved)
        for (Warp& warp : block.warps)
          hasMoved |= resume(warp, reason);
    hasMoved = hasMoved || releaseBarriers();
  }
  return result_.steps != stepsBefore;
}

// What the spinning threads wait for would come from a block that is not run, or from the host.
void Machine::breakDeadlock() {
  bool hasResumed = false;
  for (Block& block : blocks_)
    for (Warp& warp : block.warps)
      hasResumed |= resume(warp, Wait::Reason::Spin, true);
  hasForcedOrder_ = true;
  if (hasResumed) return;
  for (Block& block : blocks_) {
    block_ = &block;
    for (Warp& warp : block.warps) {
      warp_ = &warp;
      hasResumed |= releaseWarpFunctions(true);
    }
  }
  if (!hasResumed) stop(result_.faults.barriers.empty() ? "its barriers could not be followed" : "");
}

void Machine::runIfAffordable(const PlannedBlock& planned) {
  const uint64_t allowance = planned.isRequired ? kStepsForRequiredBlocks : kStepsForOptionalBlocks;
  if (isStopped_ || result_.steps > allowance || blocks_.size() >= kMostWaitingBlocks ||
      result_.footprintsOf(planned.place))
    return;
  startBlock(planned.place);
  advance(blocks_.back());
  if (blocks_.back().isFinished()) blocks_.pop_back();
}

Execution Machine::run() {
  for (const PlannedBlock& planned : plan_.blocks)
    runIfAffordable(planned);
  for (const Dim3& place : overlappingBlocksOf(result_, plan_, kernel_))
    runIfAffordable({place, true});
  while (!isStopped_ && !llvm::all_of(blocks_, [](const Block& block) { return block.isFinished(); })) {
    bool hasMoved = false;
    for (Block& block : blocks_)
      hasMoved |= advance(block);
    if (!hasMoved && !releaseGridBarrier()) breakDeadlock();
  }
  if (meter_) result_.costs = meter_->finish();
  return std::move(result_);
}

} // namespace cudalint
