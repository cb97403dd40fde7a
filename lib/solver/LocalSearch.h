#pragma once

#include "solver/Solver.h"

namespace cudalint {

/// Walks from the query's `near` values towards a model, one symbol at a time. Unsat only where the symbols
/// have so few values that it tried them all. Adds the terms that it evaluated to `spent`.
Answer searchLocally(const Query& query, uint64_t& spent);

} // namespace cudalint
