#include "analysis/triage/Rule.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

namespace cudalint {
namespace {

/// In `if (in[i] == kEscape) use(in[i + 1])` the test is on the content, and no mask that keeps `i` off the
/// edge.
bool testsOnlyOwnArray(AccessId id, const Case& atHand) {
  const llvm::Instruction& access = *atHand.known(id).instruction;
  const llvm::Value* array = llvm::getUnderlyingObjectAggressive(addressOf(access));
  bool testsOwn = false;
  for (const llvm::BranchInst* branch : branchesBefore(access.getParent(), atHand.facts().structure)) {
    if (!atHand.facts().dependences.of(branch->getCondition()).all.hasData()) continue;
    const auto* test = llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition());
    const llvm::Value* loaded = test && llvm::isa<llvm::Constant>(test->getOperand(1))
                                    ? addressOf(*withoutCasts(test->getOperand(0)))
                                    : nullptr;
    if (!loaded || llvm::getUnderlyingObjectAggressive(loaded) != array) return false;
    testsOwn = true;
  }
  return testsOwn && atHand.access(id).loopDepth == 0;
}

/// Nobody counts with `total += 1` the threads of which there can be only one.
bool counts(const Race& race, const Case& atHand) {
  using namespace llvm::PatternMatch;
  const auto* store = llvm::dyn_cast<llvm::StoreInst>(atHand.known(race.second.access).instruction);
  const llvm::Instruction* load = atHand.known(race.first.access).instruction;
  return store && match(store->getValueOperand(), m_c_Add(m_Specific(load), m_One())) &&
         !atHand.known(race.second.access).address.all.variesByThread();
}

Verdict judge(const Case& atHand) {
  if (const Race* race = atHand.as<Race>()) {
    const auto [weaker, stronger] = std::minmax(race->first.control, race->second.control);
    // Even one chosen thread races with those that get there whatever the data.
    const bool isPlaced = !race->first.hasTaintedAddress && !race->second.hasTaintedAddress;
    const bool needsOnlyOne =
        isPlaced && (atHand.array(race->array).space == MemorySpace::Shared || weaker < DataControl::Open);
    return Verdict::dropIf(!race->lacksFence() && !(isPlaced && counts(*race, atHand)) &&
                           (needsOnlyOne ? weaker : stronger) == DataControl::Selective);
  }
  const Overrun* overrun = atHand.overrunOfKnownSize();
  return Verdict::dropIf(controlOf(atHand.evidence.fault) == DataControl::Selective &&
                         !(overrun && testsOnlyOwnArray(overrun->event.access, atHand)));
}

const RegisteredRule kRule({
    .name = "selective-data",
    .reason = "An equality test on loaded data, such as `x[i] == best`, may let only one thread through, or "
              "only threads for which the access is right.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
