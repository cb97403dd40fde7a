#include "analysis/verdict/Doubt.h"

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

bool isStated(SymbolId symbol, const Scenario& scenario, const LaunchCase& launchCase,
              llvm::ArrayRef<Symbol> table) {
  if (table[symbol].origin == SymbolOrigin::Opaque) return false;
  const auto bound = launchCase.statedBounds.find(symbol);
  const auto value = scenario.values.find(symbol);
  return (bound != launchCase.statedBounds.end() && bound->second < INT32_MAX / 2) ||
         (value != scenario.values.end() && value->second == table[symbol].usual);
}

bool areSizesGiven(const LaunchCase& launchCase, const HostModel& host) {
  return llvm::all_of(launchCase.roles, [&](const auto& entry) {
    return entry.second != SymbolRole::Size || host.symbols[entry.first].origin == SymbolOrigin::Input;
  });
}

std::string assumptionBehind(const SymbolSet& symbols, bool isGeneral, DataControl control,
                             const Trial& trial, const Evidence& evidence) {
  const llvm::ArrayRef<Symbol> table = evidence.host.symbols;
  const auto withOrigin = [&](SymbolOrigin origin) {
    SymbolSet found;
    llvm::copy_if(symbols, std::inserter(found, found.end()),
                  [&](SymbolId id) { return table[id].origin == origin; });
    return found;
  };
  const auto valuesOf = [&](const SymbolSet& some) {
    return describeValues(some, trial.scenario.values, table);
  };
  if (!evidence.launchCase.index)
    return "no launch is in sight, so blocks of " + trial.run.block.str() + " in a grid of " +
           trial.run.grid.str() + " are assumed";
  if (control != DataControl::None) return "it takes data that sends threads this way";
  if (const SymbolSet opaque = withOrigin(SymbolOrigin::Opaque); !opaque.empty())
    return "it assumes " + (valuesOf(opaque).empty() ? "values" : valuesOf(opaque)) +
           ", from code that could not be followed";
  const SymbolSet parameters = withOrigin(SymbolOrigin::Parameter);
  const bool setsShape = llvm::any_of(symbols, [&](SymbolId id) {
    const auto role = evidence.launchCase.roles.find(id);
    return role != evidence.launchCase.roles.end() && role->second == SymbolRole::BlockShape &&
           !table[id].usual;
  });
  if (setsShape) return "it assumes blocks of " + trial.run.block.str();
  if (!parameters.empty() && (parameters.size() > 1 || !isGeneral))
    return "it assumes that a caller passes " + valuesOf(parameters);
  if (evidence.launchCase.launch.isUncertain)
    return "some host code on the way to the launch could not be followed";
  return {};
}

} // namespace cudalint
