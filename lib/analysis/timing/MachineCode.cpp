#include "analysis/timing/MachineCode.h"

#include "analysis/timing/InstructionCosts.h"

#include <llvm/Analysis/ValueTracking.h>

namespace cudalint {
namespace {

using llvm::Instruction;

/// How often the compiler unrolls a plain inner loop whose length it does not know.
constexpr double kPartialUnrolling = 4;
/// In instructions.
constexpr double kLongestPlainLoop = 40;
/// Registers bound the turns of an unrolled loop that are in flight together.
constexpr double kMostOverlap = 16;
constexpr double kCyclesPerSharedLoad = 28;
/// A warp alone starts an instruction in every other cycle.
constexpr double kCyclesPerIssue = 2;

/// How a value changes from one turn of the innermost loop to the next.
enum class Motion : uint8_t { Invariant, Affine, Free };

double lengthOf(const llvm::Loop& loop) {
  double length = 0;
  for (const llvm::BasicBlock* block : loop.blocks())
    for (const Instruction& instruction : *block)
      length += costOf(instruction).all;
  return length;
}

/// To count the turns of a grid-stride loop would take a division, so the compiler leaves it rolled.
bool hasConstantStep(const llvm::Loop& loop, const LoopFacts& facts) {
  return llvm::any_of(facts.counters, [&](const llvm::PHINode* counter) {
    const llvm::BasicBlock* latch = loop.getLoopLatch();
    const auto* next =
        latch ? llvm::dyn_cast<Instruction>(counter->getIncomingValueForBlock(latch)) : nullptr;
    return next && llvm::isa<llvm::Constant>(next->getOperand(next->getNumOperands() - 1));
  });
}

const llvm::Value* arrayOf(const Instruction& access) {
  return llvm::getUnderlyingObjectAggressive(addressOf(access));
}

class Guesser {
public:
  Guesser(const KernelFacts& facts, const Kernel& kernel, MachineCode& code)
      : facts_(facts), kernel_(kernel), code_(code) {}

  void run() {
    code_.waitShares.resize(kernel_.accesses.size());
    code_.keptShares.assign(kernel_.accesses.size(), 1);
    for (const auto [access, known] : llvm::zip(kernel_.accesses, facts_.accesses))
      if (access.space == MemorySpace::Local && access.hasRuntimeIndex)
        inLocalMemory_.insert(arrayOf(*known.instruction));
    for (const llvm::BasicBlock* block : facts_.structure.blocks())
      guess(*block);
  }

private:
  struct LoopHabits {
    /// Copies of its body that the compiler makes.
    double unrolling = 1;
    /// Its length, where that is constant.
    std::optional<double> turns;
    bool isUnrolledWhole = false;
    /// Its turns branch on what they load, so that the next turn's loads start late.
    bool waitsAtBranches = false;
    /// A store in it may change what its loads read, so that they stay in place.
    bool pinsGlobalLoads = false;
    bool pinsSharedLoads = false;
  };

  struct Timed {
    double readyAt = 0;
    /// Global loads that it waits for, one after another.
    unsigned loads = 0;
  };

  const Access* accessOf(const Instruction& instruction) const {
    return addressOf(instruction) ? &kernel_.accesses[facts_.ids.lookup(&instruction)] : nullptr;
  }

  const LoopHabits& habitsOf(const llvm::Loop& loop) {
    const auto [known, isNew] = habits_.try_emplace(&loop);
    LoopHabits& habits = known->second;
    if (!isNew) return habits;
    const LoopFacts& described = facts_.loops.find(&loop)->second;
    if (described.tripCount) habits.turns = std::max<double>(1, *described.tripCount);
    habits.isUnrolledWhole = described.unrolls();
    habits.waitsAtBranches = described.hasDataBranch && !habits.isUnrolledWhole;
    if (habits.isUnrolledWhole)
      habits.unrolling = habits.turns.value_or(kPartialUnrolling);
    else if (loop.isInnermost() && !described.synchronizes && !described.hasIrregularExit &&
             hasConstantStep(loop, described) && lengthOf(loop) <= kLongestPlainLoop)
      habits.unrolling = kPartialUnrolling;
    habits.pinsGlobalLoads = habits.pinsSharedLoads = described.synchronizes;
    for (const llvm::BasicBlock* block : loop.blocks())
      for (const Instruction& instruction : *block)
        if (const Access* access = accessOf(instruction); access && access->op != AccessOp::Load) {
          habits.pinsGlobalLoads |= access->space == MemorySpace::Global && !isRestricted(instruction);
          habits.pinsSharedLoads |= access->space == MemorySpace::Shared;
        }
    return habits;
  }

  bool isRestricted(const Instruction& access) const {
    const llvm::Value* object = llvm::getUnderlyingObjectAggressive(addressOf(access));
    return primitiveOf(*object) == Primitive::Parameter &&
           facts_.lowered.slots[selectorOf(*object)].isRestrict;
  }

  bool isPinned(const Access& load, const Instruction& instruction, const LoopHabits& habits) const {
    if (load.isVolatile || load.op != AccessOp::Load) return true;
    if (load.space == MemorySpace::Global)
      return habits.pinsGlobalLoads && (load.isUpdate || !isRestricted(instruction));
    return load.space != MemorySpace::Constant && habits.pinsSharedLoads;
  }

  Motion motionOf(const llvm::Value* value, const llvm::Loop& loop) {
    const auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (!instruction || !loop.contains(instruction)) return Motion::Invariant;
    const auto [known, isNew] = motions_.try_emplace({value, &loop}, Motion::Free);
    if (!isNew) return known->second;
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(value))
      return known->second = llvm::is_contained(facts_.loops.find(&loop)->second.counters, phi)
                                 ? Motion::Affine
                                 : Motion::Free;
    const Access* access = accessOf(*instruction);
    if (access ? isPinned(*access, *instruction, habitsOf(loop))
               : instruction->mayHaveSideEffects() || instruction->isTerminator())
      return Motion::Free;
    Motion motion = Motion::Invariant;
    for (const llvm::Value* operand : instruction->operand_values())
      motion = std::max(motion, motionOf(operand, loop));
    const bool isLinear = llvm::is_contained(
        std::initializer_list<unsigned>{Instruction::Add, Instruction::Sub, Instruction::Mul,
                                        Instruction::Shl, Instruction::SExt, Instruction::ZExt,
                                        Instruction::Trunc, Instruction::GetElementPtr, Instruction::ICmp},
        instruction->getOpcode());
    return motions_[{value, &loop}] = motion == Motion::Affine && !isLinear ? Motion::Free : motion;
  }

  /// The share of the turns in which it is still computed.
  double keptShareOf(const Instruction& instruction, const llvm::Loop* loop) {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
    const llvm::Value* subject = branch && branch->isConditional() ? branch->getCondition() : &instruction;
    if (!loop) return 1;
    const LoopHabits& habits = habitsOf(*loop);
    if (!accessOf(instruction) && habits.isUnrolledWhole && !instruction.mayHaveSideEffects() &&
        facts_.dependences.of(subject).isCompileTimeConstant() && subject->getType()->isIntegerTy())
      return 0;
    switch (motionOf(subject, *loop)) {
    case Motion::Invariant:
      return branch         ? 1 / habits.unrolling
             : habits.turns ? keptShareOf(instruction, loop->getParentLoop()) / *habits.turns
                            : 0;
    case Motion::Affine:
      return branch && !loop->isLoopExiting(branch->getParent()) ? 1 : 1 / habits.unrolling;
    case Motion::Free: break;
    }
    return 1;
  }

  /// Whether the same has been computed on every way here, or loaded in this block since `stores`.
  bool repeats(const Instruction& instruction, uint64_t stores) {
    if (instruction.mayHaveSideEffects() || instruction.isTerminator() ||
        llvm::isa<llvm::PHINode>(instruction))
      return false;
    const llvm::BasicBlock* block = instruction.getParent();
    llvm::hash_code number = llvm::hash_combine(instruction.getOpcode(), instruction.getType());
    if (instruction.mayReadFromMemory()) number = llvm::hash_combine(number, block, stores);
    if (const auto* test = llvm::dyn_cast<llvm::CmpInst>(&instruction))
      number = llvm::hash_combine(number, test->getPredicate());
    for (const llvm::Value* operand : instruction.operand_values())
      number = llvm::hash_combine(number, numbers_.lookup_or(operand, reinterpret_cast<uintptr_t>(operand)));
    numbers_[&instruction] = number;
    const llvm::BasicBlock*& earlier = computedIn_[static_cast<uint64_t>(number) >> 1];
    if (earlier && facts_.structure.dominators().dominates(earlier, block)) return true;
    earlier = block;
    return false;
  }

  void guess(const llvm::BasicBlock& block) {
    const llvm::Loop* loop = facts_.structure.loops().getLoopFor(&block);
    const LoopHabits habits = loop ? habitsOf(*loop) : LoopHabits();
    const double overlap = habits.waitsAtBranches ? 1 : std::min(habits.unrolling, kMostOverlap);
    InstructionMix& mix = code_.blocks[&block];
    llvm::DenseMap<const llvm::Value*, Timed> timed;
    std::map<unsigned, std::vector<AccessId>> loadsByLevel;
    uint64_t stores = 1;
    double longest = 0;
    double unmovable = 0;
    for (const Instruction& instruction : block) {
      const double kept = repeats(instruction, stores) ? 0 : keptShareOf(instruction, loop);
      InstructionMix cost = costOf(instruction);
      Timed time;
      for (const llvm::Value* operand : instruction.operand_values())
        time = {std::max(time.readyAt, timed.lookup(operand).readyAt),
                std::max(time.loads, timed.lookup(operand).loads)};
      if (const Access* access = accessOf(instruction)) {
        const AccessId id = facts_.ids.lookup(&instruction);
        const bool isInRegisters =
            access->space == MemorySpace::Local && !inLocalMemory_.contains(arrayOf(instruction));
        // The constant cache feeds an instruction directly.
        const bool isOperand = access->space == MemorySpace::Constant && !access->hasRuntimeIndex;
        code_.keptShares[id] = access->requestBytes == 0 || isInRegisters || isOperand ? 0 : kept;
        stores += access->op != AccessOp::Load && !isInRegisters ? 1 : 0;
        const bool isAwaited = code_.keptShares[id] != 0 && access->isResultUsed;
        const bool isFar = access->space == MemorySpace::Global || access->space == MemorySpace::Local;
        if (isAwaited && isFar) loadsByLevel[++time.loads].push_back(id);
        cost = {.serialCycles = isAwaited && !isFar ? kCyclesPerSharedLoad : 0};
      }
      unmovable += hasSlowPath(instruction) ? cost.serialCycles * kept : 0;
      time.readyAt += cost.serialCycles * kept;
      longest = std::max(longest, time.readyAt);
      timed[&instruction] = time;
      mix.add(cost, kept);
    }
    const bool isPinnedInPlace = habits.pinsGlobalLoads || habits.pinsSharedLoads;
    mix.serialCycles = std::max(kCyclesPerIssue * mix.all + unmovable,
                                longest / (isPinnedInPlace || unmovable != 0 ? 1 : overlap));
    for (const std::vector<AccessId>& together : llvm::make_second_range(loadsByLevel))
      for (const AccessId id : together)
        code_.waitShares[id] =
            1 / (static_cast<double>(together.size()) *
                 (isPinned(kernel_.accesses[id], *facts_.accesses[id].instruction, habits) ? 1 : overlap));
  }

  const KernelFacts& facts_;
  const Kernel& kernel_;
  MachineCode& code_;
  /// One index that is not constant puts all of an array there.
  llvm::SmallPtrSet<const llvm::Value*, 4> inLocalMemory_;
  /// Equal for instructions that compute the same.
  llvm::DenseMap<const llvm::Value*, uint64_t> numbers_;
  llvm::DenseMap<uint64_t, const llvm::BasicBlock*> computedIn_;
  std::map<const llvm::Loop*, LoopHabits> habits_;
  std::map<std::pair<const llvm::Value*, const llvm::Loop*>, Motion> motions_;
};

} // namespace

MachineCode::MachineCode(const KernelFacts& facts, const Kernel& kernel) {
  Guesser(facts, kernel, *this).run();
}

} // namespace cudalint
