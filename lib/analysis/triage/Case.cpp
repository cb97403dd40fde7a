#include "analysis/triage/Case.h"

#include <llvm/Analysis/ValueTracking.h>

namespace cudalint {

const Overrun* Case::overrunOfKnownSize() const {
  const auto* overrun = as<Overrun>();
  return overrun && !overrun->hasInferredLength() ? overrun : nullptr;
}

const Race* Case::observedRace() const {
  const auto* race = as<Race>();
  return race && race->kind != Race::Kind::KeyedUpdate ? race : nullptr;
}

Term Case::sizeOf(const Array& some) const {
  return some.buffer            ? launch.isolated.buffers[*some.buffer].bytes
         : some.isDynamicShared ? launch.launch.sharedBytes
                                : Term();
}

llvm::SmallVector<AccessId> Case::storesBeside(AccessId id) const {
  const auto objectsOf = [&](AccessId each) {
    llvm::SmallVector<const llvm::Value*> objects;
    llvm::getUnderlyingObjects(addressOf(*known(each).instruction), objects, nullptr, 0);
    return objects;
  };
  const llvm::SmallVector<const llvm::Value*> own = objectsOf(id);
  llvm::SmallVector<AccessId> stores;
  for (AccessId other = 0; other < facts().accesses.size(); ++other)
    if (access(other).op == AccessOp::Store && llvm::any_of(objectsOf(other), [&](const llvm::Value* object) {
          return llvm::is_contained(own, object);
        }))
      stores.push_back(other);
  return stores;
}

SymbolSet Case::symbolsOfBlock() const {
  Origins sources;
  for (unsigned axis = 0; axis < kAxes; ++axis)
    sources |= Origins::special(SpecialRegister::ThreadIdx, axis);
  return launch.symbolsOf(sources);
}

bool Case::showsWithRoundSizes() const {
  if (trial.scenario.kind == Scenario::Kind::Stated || trial.scenario.hasRoundSizes) return true;
  const auto aligned =
      llvm::find_if(trials, [](const Trial& each) { return each.scenario.kind == Scenario::Kind::Aligned; });
  return aligned != trials.end() && aligned->seen &&
         llvm::any_of(aligned->seen->sightings, [&](const AnyFault& other) {
           const auto* overrun = std::get_if<Overrun>(&other);
           return keyOf(other) == keyOf(evidence.fault) && !(overrun && overrun->hasInferredLength());
         });
}

bool Case::followsOn(llvm::function_ref<bool(const Evidence&)> isSuch) const {
  return std::any_of(trial.evidence.data(), &evidence,
                     [&](const Evidence& other) { return other.stands() && isSuch(other); });
}

} // namespace cudalint
