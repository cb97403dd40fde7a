// What an access means for the order of threads.
#include "analysis/facts/KernelFacts.h"

#include <llvm/IR/Constants.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

bool isComparedForEquality(const llvm::Value& value) {
  return llvm::any_of(value.users(), [](const llvm::User* user) {
    return llvm::isa<llvm::ICmpInst>(user)
               ? llvm::cast<llvm::ICmpInst>(user)->isEquality()
               : llvm::isa<llvm::ExtractValueInst>(user) && isComparedForEquality(*user);
  });
}

/// Against something that is no data, so that `s[t] < s[t + 16]` is not such a test.
bool isTested(const llvm::Value& value, const KernelFacts& facts) {
  return llvm::any_of(value.users(), [&](const llvm::User* user) {
    if (llvm::isa<llvm::BranchInst>(user)) return true;
    if (!llvm::isa<llvm::ICmpInst, llvm::CastInst, llvm::BinaryOperator>(user)) return false;
    const bool isOnlyData = llvm::all_of(user->operand_values(), [&](const llvm::Value* operand) {
      return operand == &value || !facts.dependences.of(operand).all.hasThreadData();
    });
    return isOnlyData && (llvm::isa<llvm::ICmpInst>(user) || isTested(*user, facts));
  });
}

} // namespace

bool takesLock(const AccessFacts& access) {
  const auto* exchange = dyn_cast<llvm::AtomicCmpXchgInst>(access.instruction);
  return exchange && access.isPolled && llvm::isa<llvm::Constant>(exchange->getCompareOperand()) &&
         exchange->getCompareOperand() != exchange->getNewValOperand();
}

void describeOrdering(AccessFacts& known, Access& access, KernelFacts& facts) {
  const llvm::Instruction& instruction = *known.instruction;
  const llvm::Loop* loop = facts.structure.loops().getLoopFor(instruction.getParent());
  const bool isInSpin = loop && facts.loops.lookup(loop).spins;
  if (instruction.isAtomic()) {
    known.strength = Strength::Atomic;
    known.isPolled =
        !instruction.use_empty() && (facts.hasFence || isInSpin || isComparedForEquality(instruction));
    known.acquires = llvm::isAcquireOrStronger(orderOf(instruction));
    known.releases = llvm::isReleaseOrStronger(orderOf(instruction));
    access.scope = scopeOf(instruction);
  } else if (instruction.isVolatile() || instruction.hasMetadata(kUncachedTag)) {
    known.isPolled = access.op == AccessOp::Load && isInSpin;
    // In shared memory, a test with no loop around it counts on lanes that run in lock step.
    const bool mayBeFlag =
        access.op == AccessOp::Load && instruction.isVolatile() && access.space == MemorySpace::Global;
    known.strength =
        known.isPolled || (mayBeFlag && isTested(instruction, facts)) ? Strength::Flag : Strength::Volatile;
  }
  if (const llvm::MDNode* tag = instruction.getMetadata(kAsyncTag))
    access.queue = static_cast<AsyncQueue>(
        llvm::mdconst::extract<llvm::ConstantInt>(tag->getOperand(0))->getZExtValue());
  for (; loop && !known.pipeline; loop = loop->getParentLoop())
    if (const auto* found = facts.loops.find(loop); found->second.isPipeline)
      known.pipeline = found - facts.loops.begin();

  facts.pollsMemory |= known.isPolled || known.strength == Strength::Flag;
  facts.takesLock |= takesLock(known);
  facts.hasAsyncAccess |= access.queue != AsyncQueue::None;
}

} // namespace cudalint
