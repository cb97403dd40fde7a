#pragma once

#include "frontend/configure/Branches.h"
#include "frontend/parse/ParsedUnit.h"

namespace cudalint {

/// Whether the branch's own code may touch memory, synchronise or tell threads apart. It does not if it only
/// returns or declares a constant, refuses to run, or waits for another grid.
bool doesWork(const Branch& branch, ParsedUnit& unit);

} // namespace cudalint
