// `if (i < n)` says that the kernel has n items. If even the last thread's index stays short of that, and no
// loop takes it further, the rest are left out.
#include "analysis/sizes/IrTerms.h"
#include "analysis/verdict/Doubt.h"
#include "analysis/verdict/Verdicts.h"

namespace cudalint {
namespace {

struct Reach {
  unsigned axis = 0;
  int64_t items = 0;
  int64_t covered = 0;
};

/// Nothing if the use is anything but a test of a plain global index along one axis.
std::optional<Reach> reachOf(const llvm::Use& bound, const Trial& trial, const Evidence& evidence) {
  const auto* test = llvm::dyn_cast<llvm::ICmpInst>(bound.getUser());
  if (!test || test->isEquality() || evidence.facts.structure.loops().getLoopFor(test->getParent()))
    return std::nullopt;
  const llvm::Value* index = test->getOperand(1 - bound.getOperandNo());
  const Dependence dependence = evidence.facts.dependences.of(index);
  const unsigned axes = dependence.growth.globalIndexAxes();
  if (!std::has_single_bit(axes) || dependence.all.threadAxes() != axes ||
      dependence.all.blockAxes() != axes || !dependence.all.slots().empty() ||
      (evidence.kernel.gridDimAxes & axes) != 0)
    return std::nullopt;
  const unsigned axis = std::countr_zero(axes);
  if (trial.run.block[axis] < 2) return std::nullopt;

  TermEvaluator evaluate(trial.scenario.values);
  const auto valueIn = [&](const llvm::Value* value, uint64_t fromEnd) -> std::optional<int64_t> {
    ThreadId thread{{0, 0, 0}, {0, 0, 0}};
    thread.block[axis] = trial.run.grid[axis] - 1;
    thread.thread[axis] = trial.run.block[axis] - fromEnd;
    IrTerms terms(evidence.facts, evidence.launchCase.launch, evidence.launchCase.slotTerms);
    terms.focusOn(thread);
    const Term term = terms.of(value);
    return term ? std::optional(evaluate.signedValue(term)) : std::nullopt;
  };
  const std::optional<int64_t> last = valueIn(index, 1);
  const std::optional<int64_t> before = valueIn(index, 2);
  const std::optional<int64_t> items = valueIn(bound, 1);
  if (!last || !before || !items || *last <= *before) return std::nullopt;
  return Reach{axis, *items, 2 * *last - *before};
}

/// The furthest of all tests against a parameter, if it is used for nothing but those and addresses.
std::optional<Reach> furthestReachOf(const llvm::Value& bound, const Trial& trial, const Evidence& evidence) {
  std::optional<Reach> furthest;
  for (const llvm::Use& use : bound.uses()) {
    const auto& user = llvm::cast<llvm::Instruction>(*use.getUser());
    if (user.getOpcode() == llvm::Instruction::Mul || llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(user))
      continue;
    const std::optional<Reach> reach = llvm::isa<llvm::CastInst>(user)
                                           ? furthestReachOf(user, trial, evidence)
                                           : reachOf(use, trial, evidence);
    if (!reach || (furthest && furthest->axis != reach->axis)) return std::nullopt;
    if (!furthest || reach->covered > furthest->covered) furthest = reach;
  }
  return furthest;
}

} // namespace

void findUnreachedGuards(const Trial& trial, const Evidence& evidence, Faults& confirmed) {
  const LaunchCase& launchCase = evidence.launchCase;
  // A launch on the rest of a buffer may well be given the length of the whole.
  const auto startsInside = [](const std::optional<BufferPointer>& pointer) {
    return pointer && pointer->buffer && pointer->offset.value() != 0;
  };
  if (!launchCase.index || llvm::any_of(launchCase.slotPointers, startsInside)) return;
  for (const llvm::Instruction& parameter : evidence.facts.structure.function().getEntryBlock()) {
    if (primitiveOf(parameter) != Primitive::Parameter || !parameter.getType()->isIntegerTy()) continue;
    const std::optional<Reach> reach = furthestReachOf(parameter, trial, evidence);
    if (!reach || reach->covered >= reach->items || reach->items > INT32_MAX) continue;
    // A grid that is sized by something else may well be large enough.
    const SymbolSet symbols = launchCase.slotTerms[selectorOf(parameter)].symbols();
    if (symbols != launchCase.launch.grid[reach->axis].symbols()) continue;
    DroppedTail tail{.axis = reach->axis,
                     .itemsName = evidence.facts.lowered.slots[selectorOf(parameter)].name,
                     .items = static_cast<uint64_t>(reach->items),
                     .covered = static_cast<uint64_t>(reach->covered)};
    tail.assumption = assumptionBehind(symbols, false, DataControl::None, trial, evidence);
    if (tail.assumption.empty())
      tail.assumption = "it takes the test of the index to give the number of items";
    confirmed.droppedTails.push_back(std::move(tail));
  }
}

} // namespace cudalint
