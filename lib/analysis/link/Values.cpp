#include "analysis/link/Values.h"

namespace cudalint {

std::string describeValues(const SymbolSet& symbols, const SymbolValues& values,
                           llvm::ArrayRef<Symbol> table) {
  constexpr unsigned kMostValues = 6;
  std::string text;
  unsigned count = 0;
  for (const auto& [symbol, value] : values) {
    if (!symbols.contains(symbol) || table[symbol].name.empty()) continue;
    if (++count > kMostValues) return text + ", ...";
    text += (text.empty() ? "" : ", ") + table[symbol].name + " = " + std::to_string(value);
  }
  return text;
}

} // namespace cudalint
