#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

/// An atomic that tries again, or that makes the same test itself. A sum does neither.
bool rechecks(const llvm::User& user) {
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&user);
  return llvm::isa<llvm::AtomicCmpXchgInst>(user) || (update && !update->isFloatingPointOperation() &&
                                                      update->getOperation() != llvm::AtomicRMWInst::Add);
}

bool peeksBeforeAtomic(AccessId id, const Case& atHand) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(atHand.known(id).instruction);
  return load && llvm::any_of(atHand.facts().accesses, [&](const AccessFacts& other) {
           return rechecks(*other.instruction) &&
                  isSameValue(addressOf(*other.instruction), load->getPointerOperand()) &&
                  atHand.facts().structure.dominators().dominates(load, other.instruction);
         });
}

Verdict judge(const Case& atHand) {
  const Race* race = atHand.observedRace();
  const auto fits = [&](const MemoryEvent& reader, const MemoryEvent& writer) {
    return atHand.known(writer.access).strength != Strength::Plain &&
           peeksBeforeAtomic(reader.access, atHand);
  };
  return Verdict::benignIf(race && (fits(race->first, race->second) || fits(race->second, race->first)),
                           BenignRace::Idiom::TestBeforeAtomic);
}

const RegisteredRule kRule({
    .name = "test-before-atomic",
    .reason =
        "`if (v > *p) atomicMax(p, v)` and the first read of a compare-and-swap loop may see a stale value, "
        "which the atomic then corrects. They go to `benign-race`.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
