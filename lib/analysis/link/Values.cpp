#include "analysis/link/Values.h"

#include <llvm/ADT/StringSet.h>

namespace cudalint {

std::string describeValues(const SymbolSet& symbols, const SymbolValues& values,
                           llvm::ArrayRef<Symbol> table) {
  constexpr unsigned kMostValues = 6;
  std::string text;
  // Of the values that one variable takes in turn, the first has to do.
  llvm::StringSet<> named;
  for (const auto& [symbol, value] : values) {
    if (!symbols.contains(symbol) || table[symbol].name.empty() || !named.insert(table[symbol].name).second)
      continue;
    if (named.size() > kMostValues) return text + ", ...";
    text += (text.empty() ? "" : ", ") + table[symbol].name + " = " + std::to_string(value);
  }
  return text;
}

} // namespace cudalint
