#include "analysis/triage/Rule.h"

#include <llvm/IR/PatternMatch.h>

namespace cudalint {
namespace {

/// Whether it counts, or brings in a value that is not gathered through the same key.
bool accumulates(const AccessFacts& update, const KernelFacts& facts) {
  using namespace llvm::PatternMatch;
  const llvm::Value* stored = update.instruction->getOperand(0);
  if (match(withoutCasts(stored), m_c_Add(m_Value(), m_ConstantInt())) ||
      match(stored, m_c_FAdd(m_Load(m_Value()), m_FPOne())))
    return true;
  const auto isKeyed = [&](const llvm::Value* address) {
    return llvm::any_of(operandSliceOf(address, facts.structure),
                        [&](const llvm::Value* part) { return isSameValue(part, update.key); });
  };
  const Slice inputs = operandSliceOf(stored, facts.structure);
  const auto loads = llvm::make_filter_range(inputs, llvm::IsaPred<llvm::LoadInst>);
  const auto isGathered = [&](const llvm::Value* load) {
    return isKeyed(addressOf(*load)) && !isSameValue(addressOf(*load), addressOf(*update.instruction));
  };
  // What is computed from the item's own data, however roundabout, belongs to that item.
  return llvm::none_of(loads, isGathered) && llvm::any_of(loads, [&](const llvm::Value* load) {
           return !isSameValue(load, update.key) && !isKeyed(addressOf(*load)) &&
                  facts.dependences.of(load).all.threadAxes() != 0;
         });
}

/// A thread that first resets the element takes it for its own.
bool isResetFirst(const AccessFacts& update, const Case& atHand) {
  return llvm::any_of(atHand.facts().accesses, [&](const AccessFacts& other) {
    return other.storesConstant &&
           isSameValue(addressOf(*other.instruction), addressOf(*update.instruction)) &&
           atHand.facts().structure.dominators().dominates(other.instruction, update.instruction);
  });
}

Verdict judge(const Case& atHand) {
  const Race* race = atHand.as<Race>();
  if (!race || race->kind != Race::Kind::KeyedUpdate) return Verdict::keep();
  const AccessFacts& known = atHand.known(race->first.access);
  const Access& access = atHand.access(race->first.access);
  uint64_t elements = known.indexRange != 0 ? known.indexRange : UINT64_MAX;
  if (const std::optional<int64_t> bytes = atHand.array(race->array).bytes)
    elements = std::min<uint64_t>(elements, *bytes / access.bytes);
  // In a loop, each thread comes back for more than one element.
  const bool isOwned = isResetFirst(known, atHand);
  if (race->threads > elements || (access.rolledLoopDepth > 0 && race->threads == elements && !isOwned))
    return Verdict::demote(Premise::Kind::ChosenData, "the index is loaded, but " +
                                                          std::to_string(race->threads) + " threads share " +
                                                          std::to_string(elements) + " elements");
  return accumulates(known, atHand.facts()) && !isOwned
             ? Verdict::demote(Premise::Kind::ChosenData, "it takes two threads to load the same index")
             : Verdict::dropIf(true);
}

const RegisteredRule kRule({
    .name = "keyed-transform",
    .reason =
        "An update through a loaded key that adds nothing of the thread's own, as in `x[id[i]] *= factor`, "
        "or that starts from a reset, goes through a list of distinct items. It stands if there are more "
        "threads than elements.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
