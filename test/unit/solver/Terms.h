// Short ways to write the terms of a query.
#pragma once

#include "model/terms/Term.h"

namespace cudalint {

inline Term less(const Term& a, const Term& b) { return Term::binary(TermOp::SLess, a, b); }
inline Term equal(const Term& a, const Term& b) { return Term::binary(TermOp::Equal, a, b); }
inline Term operator%(const Term& a, const Term& b) { return Term::binary(TermOp::SRem, a, b); }

} // namespace cudalint
