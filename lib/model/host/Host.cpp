#include "model/host/Host.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace cudalint {

bool mayBothHold(llvm::ArrayRef<Term> first, llvm::ArrayRef<Term> second) {
  return llvm::none_of(first, [&](const Term& fact) {
    const Term negation = ~fact;
    return llvm::any_of(second, [&](const Term& other) { return other.sameAs(negation); });
  });
}

bool followFrom(llvm::ArrayRef<Term> facts, llvm::ArrayRef<Term> given) {
  return llvm::all_of(facts, [&](const Term& fact) {
    return llvm::any_of(given, [&](const Term& other) { return other.sameAs(fact); });
  });
}

bool isMadeOfSizes(const Term& term, llvm::ArrayRef<Symbol> symbols) {
  llvm::DenseSet<const void*> seen;
  for (llvm::SmallVector<Term> pending{term}; !pending.empty();) {
    const Term part = pending.pop_back_val();
    if (!seen.insert(part.identity()).second) continue;
    if (part.value()
            ? part.signedValue() < 0
            : part.op() == TermOp::Sub || part.op() == TermOp::Xor || part.op() >= TermOp::IntToReal ||
                  (part.op() == TermOp::Symbol && symbols[part.symbolId()].isComputed))
      return false;
    if (!part.value())
      llvm::append_range(pending, part.operands().drop_front(part.op() == TermOp::Select ? 1 : 0));
  }
  return true;
}

std::string variableNameOf(const Term& term, llvm::ArrayRef<Symbol> symbols) {
  switch (term.op()) {
  case TermOp::Named: return term.name();
  case TermOp::Symbol: return symbols[term.symbolId()].name;
  case TermOp::ZExt:
  case TermOp::SExt:
  case TermOp::Trunc:
  case TermOp::IntToReal:
  case TermOp::RealToInt: return variableNameOf(term.operands()[0], symbols);
  default: return {};
  }
}

} // namespace cudalint
