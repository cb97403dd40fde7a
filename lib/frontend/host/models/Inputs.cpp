#include "frontend/host/models/Inputs.h"

#include <llvm/ADT/StableHashing.h>

namespace cudalint {

Value TextInputs::numberIn(const Value& text, uint64_t manner, clang::QualType type,
                           const std::string& name) {
  if (!text.isAddress()) return machine_.store.unknown(type, name, SymbolOrigin::Input);
  const State& state = machine_.path.state();
  Reading& reading =
      readings_[llvm::stable_hash_combine(text.hash(), manner, machine_.store.versionOf(state, text.object),
                                          machine_.memory.objectAt(text).isReadOnly ? 0 : unfollowedCalls_)];
  // Each arm of an option parser reads `argv[i + 1]` for a variable of its own, so a reading counts only
  // where it is sure to have been made.
  const bool wasMade =
      reading.number && reading.facts.size() <= state.facts.size() &&
      std::ranges::equal(reading.facts, llvm::ArrayRef(state.facts).take_front(reading.facts.size()),
                         &Term::sameAs);
  if (wasMade && type->isIntegerType())
    return Value::integer(reading.number.resized(machine_.context.getIntWidth(type), true));
  Value number = machine_.store.unknown(type, name, SymbolOrigin::Input);
  if (number.isInteger()) reading = {number.term, state.facts};
  return number;
}

Value TextInputs::environmentVariable(llvm::StringRef name) {
  const auto [known, isNew] = environment_.try_emplace(name);
  if (isNew) {
    known->second = machine_.store.unknown(machine_.context.VoidPtrTy, "getenv(\"" + name.str() + "\")");
    machine_.memory.objectAt(known->second).isReadOnly = true;
  }
  return known->second;
}

} // namespace cudalint
