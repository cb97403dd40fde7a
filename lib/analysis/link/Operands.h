#pragma once

#include "model/terms/Term.h"

namespace cudalint {

/// The same operation, or name, on other operands.
inline Term withOperands(const Term& term, llvm::ArrayRef<Term> operands) {
  if (term.op() == TermOp::Named) return operands[0].named(term.name());
  if (term.op() == TermOp::Select) return Term::select(operands[0], operands[1], operands[2]);
  return operands.size() == 1 ? Term::unary(term.op(), operands[0], term.bits())
                              : Term::binary(term.op(), operands[0], operands[1]);
}

} // namespace cudalint
