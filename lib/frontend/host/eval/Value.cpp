#include "frontend/host/eval/Value.h"

#include <llvm/ADT/StableHashing.h>

namespace cudalint {

Value Value::integer(Term term) { return {.kind = Kind::Integer, .term = std::move(term)}; }
Value Value::real(Term term) { return {.kind = Kind::Real, .term = std::move(term)}; }
Value Value::pointer(ObjectId object) {
  return {.kind = Kind::Pointer, .term = Term::constant(0, 64), .object = object};
}

Value Value::function(const clang::FunctionDecl& function) {
  return {.kind = Kind::Function, .functions = {{Term::boolean(true), &function}}};
}

Value Value::advanced(const Term& bytes) const {
  Value moved = *this;
  if (kind == Kind::Pointer) moved.term = term + bytes;
  return moved;
}

Value Value::memberAt(unsigned offset) const {
  for (const Member& member : members)
    if (member.offset == offset) return member.value;
  return {};
}

uint64_t Value::hash() const {
  uint64_t result = llvm::stable_hash_combine(static_cast<uint64_t>(kind), term.hash(), object);
  if (isPresent) result = llvm::stable_hash_combine(result, isPresent.hash());
  for (const FunctionChoice& choice : functions)
    result = llvm::stable_hash_combine(result, choice.condition.hash(),
                                       reinterpret_cast<uintptr_t>(choice.function));
  for (const Member& member : members)
    result = llvm::stable_hash_combine(result, member.offset, member.value.hash());
  return result;
}

} // namespace cudalint
