#pragma once

#include "model/Host.h"

namespace cudalint {

/// Asks Z3 for small positive values that satisfy all the facts. Nothing if there are none, or if it runs out
/// of its resource limit.
std::optional<SymbolValues> solve(llvm::ArrayRef<Term> facts);

} // namespace cudalint
