// Whether a test of loaded data may leave only one thread, or only the right ones.
#include "analysis/facts/KernelFacts.h"
#include "analysis/facts/Slices.h"
#include "analysis/facts/Variables.h"

#include <llvm/Analysis/ValueTracking.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;
using llvm::Value;

constexpr unsigned kDeepestCondition = 6;

struct Tests {
  bool hasEquality = false;
  /// Those that order an index and a loaded value.
  unsigned placings = 0;
};

/// A flag in global memory that the whole grid reads at one address.
bool isCommonFlag(const Value* value, const KernelFacts& facts) {
  const auto* load = dyn_cast<llvm::LoadInst>(withoutCasts(value));
  if (!load || load->isAtomic()) return false;
  const Value* address = load->getPointerOperand();
  const Dependence place = facts.dependences.of(address);
  return !place.all.variesByThread() && !place.all.hasData() && place.loopBounds.empty() &&
         spaceOf(*llvm::getUnderlyingObjectAggressive(address)) == MemorySpace::Global;
}

bool singlesOut(const llvm::CmpInst& equality, bool holds, const KernelFacts& facts) {
  const bool isEqual = equality.isTrueWhenEqual() || equality.getPredicate() == llvm::CmpInst::FCMP_OEQ;
  const bool mayBeCommon =
      llvm::isa<llvm::Constant>(equality.getOperand(1)) &&
      (llvm::isa<llvm::FCmpInst>(equality) || isCommonFlag(equality.getOperand(0), facts));
  return holds == isEqual && !mayBeCommon;
}

bool placesIndex(const llvm::CmpInst& comparison, const KernelFacts& facts) {
  return llvm::isa<llvm::ICmpInst>(comparison) && llvm::any_of(comparison.operands(), [&](const Value* side) {
           const Dependence dependence = facts.dependences.of(side);
           return dependence.growth.variesByThread() || !dependence.loopBounds.empty();
         });
}

void collectTests(const Value* condition, bool holds, const KernelFacts& facts, unsigned depth,
                  Tests& tests) {
  const auto* instruction = dyn_cast<llvm::Instruction>(condition);
  if (!instruction || depth > kDeepestCondition || !facts.dependences.of(condition).all.hasThreadData())
    return;
  if (const auto* comparison = dyn_cast<llvm::CmpInst>(condition)) {
    if (comparison->isEquality())
      tests.hasEquality |= singlesOut(*comparison, holds, facts);
    else if (placesIndex(*comparison, facts))
      ++tests.placings;
    return;
  }
  const bool negates = instruction->getOpcode() == llvm::Instruction::Xor;
  for (const Value* operand : instruction->operands())
    if (operand->getType()->isIntegerTy(1)) collectTests(operand, holds != negates, facts, depth + 1, tests);
}

Tests testsOf(const llvm::BranchInst& branch, bool holds, const KernelFacts& facts) {
  Tests tests;
  collectTests(branch.getCondition(), holds, facts, 0, tests);
  // The length of a loop picks no thread.
  const llvm::Loop* loop = facts.structure.loops().getLoopFor(branch.getParent());
  if (loop && loop->isLoopExiting(branch.getParent())) tests.placings = 0;
  return tests;
}

} // namespace

DataControl selectivityOf(const llvm::BranchInst& branch, unsigned successor, const KernelFacts& facts) {
  const Dependence tested = facts.dependences.of(branch.getCondition());
  if (!tested.all.hasThreadData() && (tested.all.hasData() || tested.loopBounds.empty()))
    return DataControl::Uniform;
  Tests tests = testsOf(branch, successor == 0, facts);
  // One such test lets half through. It takes two to leave each index to one thread, as in a search.
  if (tests.placings == 1)
    for (const llvm::BranchInst* earlier : branchesBefore(branch.getParent(), facts.structure))
      if (earlier != &branch) tests.placings += testsOf(*earlier, true, facts).placings;
  return tests.hasEquality || tests.placings > 1 ? DataControl::Selective : DataControl::Open;
}

} // namespace cudalint
