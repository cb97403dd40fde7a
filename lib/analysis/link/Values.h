#pragma once

#include "model/host/Host.h"

namespace cudalint {

/// "n = 257, rows = 3"; at most a handful.
std::string describeValues(const SymbolSet& symbols, const SymbolValues& values,
                           llvm::ArrayRef<Symbol> table);

} // namespace cudalint
