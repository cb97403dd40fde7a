#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

const llvm::Value* baseOf(AccessId access, const Case& atHand) {
  const llvm::Value* address = addressOf(*atHand.known(access).instruction);
  const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(address);
  return element ? element->getPointerOperand() : address;
}

/// The places of the loads that an address rests on, if it gets the same from each in all threads of a block.
std::set<const llvm::Value*> loadsBehind(AccessId access, const Case& atHand) {
  std::set<const llvm::Value*> places;
  const KernelFacts& facts = atHand.facts();
  if (atHand.known(access).address.all.hasThreadData()) return places;
  for (const llvm::Value* part :
       operandSliceOf(addressOf(*atHand.known(access).instruction), facts.structure)) {
    if (isLoopCarried(*part, facts.structure) && facts.dependences.of(part).all.hasData()) return {};
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(part);
    if (!load) continue;
    // Threads that are in different turns have different values, which matters once each adds its own index.
    if (atHand.access(facts.ids.lookup(load)).walks && atHand.access(access).threadAxes != 0) return {};
    places.insert(load->getPointerOperand());
  }
  return places;
}

bool usesOneIndex(const Race& race, const Case& atHand) {
  const std::set<const llvm::Value*> places = loadsBehind(race.first.access, atHand);
  return race.first.thread.block == race.second.thread.block && !places.empty() &&
         places == loadsBehind(race.second.access, atHand);
}

/// An atomic says that others reach the element, so a plain update beside it has lost its own.
bool mixesUpdates(const Race& race, const Case& atHand) {
  const auto meets = [&](const MemoryEvent& atomic, const MemoryEvent& plain) {
    const Access& update = atHand.access(plain.access);
    return atHand.access(atomic.access).op == AccessOp::Atomic && update.op != AccessOp::Atomic &&
           update.isUpdate;
  };
  return atHand.array(race.array).space == MemorySpace::Global &&
         (meets(race.first, race.second) || meets(race.second, race.first));
}

Verdict judge(const Case& atHand) {
  const Race* race = atHand.observedRace();
  if (!race || (!race->first.hasTaintedAddress && !race->second.hasTaintedAddress)) return Verdict::keep();
  if (race->first.hasTaintedAddress && race->second.hasTaintedAddress)
    return Verdict::dropIf(!usesOneIndex(*race, atHand));
  if (race->lacksFence() || mixesUpdates(*race, atHand)) return Verdict::keep();
  const Array& array = atHand.array(race->array);
  // One dynamic buffer may be carved into several arrays.
  if (array.space == MemorySpace::Shared)
    return Verdict::dropIf(array.isDynamicShared &&
                           baseOf(race->first.access, atHand) != baseOf(race->second.access, atHand));
  const AccessId loaded = (race->first.hasTaintedAddress ? race->first : race->second).access;
  return Verdict::dropIf(race->first.thread.block != race->second.thread.block ||
                         loadsBehind(loaded, atHand).empty() || atHand.access(loaded).op != AccessOp::Load ||
                         atHand.access(loaded).threadAxes != 0 || atHand.access(loaded).walks);
}

const RegisteredRule kRule({
    .name = "loaded-indices-differ",
    .reason = "Two accesses met through made-up indices, where real ones may be a permutation. It stands if "
              "both use one loaded index, if a plain update meets an atomic one, or if one may land on "
              "anything that the block has just written.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
