#include "frontend/host/models/Inputs.h"

#include <llvm/ADT/StableHashing.h>

namespace cudalint {

Value TextInputs::numberIn(const Value& text, uint64_t manner, clang::QualType type,
                           const std::string& name) {
  if (!text.isAddress()) return machine_.store.unknown(type, name, SymbolOrigin::Input);
  if (std::optional<llvm::StringRef> known = knownText(text); known && type->isIntegerType()) {
    constexpr uint64_t kDecimal = 10;
    int64_t number = 0;
    // What is no number reads as zero, and what follows one is ignored.
    (void)known->consumeInteger(manner == kDecimal ? kDecimal : 0, number);
    return Value::integer(Term::constant(number, machine_.context.getIntWidth(type)));
  }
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

std::optional<llvm::StringRef> TextInputs::knownText(const Value& text) const {
  const std::optional<std::string>& word = machine_.memory.objectAt(text).text;
  if (!word || !text.term.value()) return std::nullopt;
  return llvm::StringRef(*word).substr(*text.term.value());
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
