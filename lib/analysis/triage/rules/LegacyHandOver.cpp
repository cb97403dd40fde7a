#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

/// A volatile load or one of CUDA's own atomics, which have no order to choose. A lock is not meant.
bool isLegacyFlag(const AccessFacts& flag) {
  const bool statesOrder = flag.acquires || flag.releases ||
                           (flag.strength == Strength::Atomic && llvm::isa<llvm::LoadInst>(flag.instruction));
  return !statesOrder && !takesLock(flag);
}

Verdict judge(const Case& atHand) {
  const Race* race = atHand.as<Race>();
  if (!race || race->kind != Race::Kind::Unacquired ||
      (race->flag && !isLegacyFlag(atHand.known(*race->flag))))
    return Verdict::keep();
  const bool mayReadCache = atHand.known(race->second.access).strength == Strength::Plain &&
                            atHand.access(race->second.access).op == AccessOp::Load &&
                            atHand.array(race->array).space == MemorySpace::Global;
  return mayReadCache ? Verdict::benignIf(true, BenignRace::Idiom::ReaderWithoutFence)
                      : Verdict::dropIf(true);
}

const RegisteredRule kRule({
    .name = "legacy-hand-over",
    .reason =
        "The writer fences and raises a volatile or atomic flag, and the reader tests it with no fence of "
        "its "
        "own, as CUDA's guide long showed. If it then reads global memory through the cache, that goes to "
        "`benign-race`.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
