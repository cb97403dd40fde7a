#include "analysis/prove/Loads.h"

#include <llvm/ADT/StableHashing.h>
#include <llvm/IR/PatternMatch.h>

namespace cudalint {
namespace {

constexpr unsigned kFurthestLook = 200;

enum class Unknown : uint8_t { Memory = 1, Drawer };

uint64_t keyOf(Unknown kind, uint64_t first, uint64_t second) {
  return llvm::stable_hash_combine({static_cast<uint64_t>(kind), first, second, 2});
}

/// The earliest load of that type from that array since which, on the only way here, nothing can have
/// changed the array without a race.
const llvm::LoadInst& firstEqualOf(const llvm::LoadInst& load, ProofLaunch& launch) {
  const llvm::LoopInfo& loops = launch.kernel.facts.structure.loops();
  const Target& target = launch.targetOf(load.getPointerOperand());
  const llvm::LoadInst* first = &load;
  const llvm::Instruction* at = &load;
  for (unsigned steps = 0; steps < kFurthestLook && load.isSimple(); ++steps) {
    const llvm::BasicBlock* before = at->getParent()->getSinglePredecessor();
    if (!at->getPrevNode() && (!before || loops.getLoopFor(before) != loops.getLoopFor(load.getParent())))
      break;
    at = at->getPrevNode() ? at->getPrevNode() : before->getTerminator();
    const auto* other = llvm::dyn_cast<llvm::LoadInst>(at);
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(at);
    if (other && other->isSimple()) {
      if (other->getType() == load.getType() &&
          launch.targetOf(other->getPointerOperand()).objects == target.objects)
        first = other;
    } else if (store ? !store->isSimple() || launch.targetOf(store->getPointerOperand()).mayOverlap(target)
                     : at->mayReadOrWriteMemory() || primitiveOf(*at) >= Primitive::Barrier) {
      break;
    }
  }
  return *first;
}

bool countsUp(const llvm::Instruction& access, const llvm::Type* type) {
  using namespace llvm::PatternMatch;
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access);
  return update && update->getOperation() == llvm::AtomicRMWInst::Add && update->getType() == type &&
         match(update->getValOperand(), m_StrictlyPositive());
}

bool hasBarrier(const llvm::Loop& loop) {
  return llvm::any_of(loop.blocks(),
                      [](const llvm::BasicBlock* block) { return llvm::any_of(*block, isSyncPoint); });
}

} // namespace

Number loadedValueOf(const llvm::LoadInst& load, Moment& moment) {
  ProofLaunch& launch = moment.launch();
  if (const llvm::Value* stored = launch.forwardedValueOf(load)) return moment.valueOf(stored);
  const Target& target = launch.targetOf(load.getPointerOperand());
  const Sharers sharers = launch.uniformity.ofMemory(load);
  if (sharers == Sharers::None || target.objects.size() != 1) return moment.anyValueOf(load);
  const Number offset = moment.valueOf(load.getPointerOperand());
  if (sharers == Sharers::Grid)
    return launch.integers.unknown(
        keyOf(Unknown::Memory, launch.idOf(target.objects.front()), launch.idOf(load.getType())), offset,
        boundsOf(*load.getType()), /*isSize=*/offset.constant().has_value());
  const llvm::LoadInst& first = firstEqualOf(load, launch);
  if (&first != &load)
    launch.assumptions.insert(
        "a place that is read twice, with no store or barrier between, holds one value");
  return moment.anyValueOf(first, offset, sharers);
}

Number drawnValueOf(const llvm::AtomicRMWInst& update, Moment& moment) {
  ProofLaunch& launch = moment.launch();
  Integers& integers = launch.integers;
  const Target& target = launch.targetOf(update.getPointerOperand());
  Number drawn = moment.anyValueOf(update);
  if (target.objects.size() != 1 || target.space == MemorySpace::Local || !isWord(update) ||
      update.getType()->getIntegerBitWidth() < 32)
    return drawn;
  bool isReset = false;
  for (const llvm::Instruction* writer : launch.writersOf(target)) {
    const bool isPlainStore = llvm::isa<llvm::StoreInst>(writer) && !writer->isAtomic();
    if (!isPlainStore && !countsUp(*writer, update.getType())) return drawn;
    isReset |= isPlainStore;
  }
  // So the number says who drew it. A store would race with the draws of its own phase, but not of others.
  llvm::SmallVector<Number> draw{moment.valueOf(update.getPointerOperand()), drawn};
  llvm::SmallVector<Number> drawer(moment.thread().thread.begin(), moment.thread().thread.end());
  llvm::append_range(isReset || target.space == MemorySpace::Shared ? draw : drawer, moment.thread().block);
  for (const llvm::Loop* loop = launch.kernel.facts.structure.loops().getLoopFor(update.getParent()); loop;
       loop = loop->getParentLoop())
    if (isReset && hasBarrier(*loop)) draw.push_back(moment.turnOf(*loop));
  const uint64_t counter = launch.idOf(isReset ? &update : target.objects.front());
  for (const auto [axis, index] : llvm::enumerate(drawer))
    integers.require(
        drawn, integers.equal(integers.unknown(keyOf(Unknown::Drawer, counter, axis), draw, {}), index));
  return drawn;
}

} // namespace cudalint
