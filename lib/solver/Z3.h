#pragma once

#include "solver/Solver.h"

namespace cudalint {

/// Unknown once `limit` units of Z3's own deterministic measure are used up. Adds what it took to `spent`.
/// Arithmetic on reals, and costly products past the first few, are left free, which keeps unsat true but may
/// give a false model.
Answer askZ3(const Query& query, uint64_t limit, uint64_t& spent);

} // namespace cudalint
