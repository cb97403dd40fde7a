#pragma once

#include "analysis/verdict/Trial.h"

namespace cudalint {

/// "n = 257, rows = 3"; at most a handful.
std::string describeValues(const SymbolSet& symbols, const SymbolValues& values,
                           llvm::ArrayRef<Symbol> table);

/// Whether the source itself allows the value that a symbol has in a scenario: by a bound or a default.
bool isStated(SymbolId symbol, const Scenario& scenario, const LaunchCase& launchCase,
              llvm::ArrayRef<Symbol> table);

/// Whether the program's user types all of a launch's sizes, so that they can be in any proportion.
bool areSizesGiven(const LaunchCase& launchCase, const HostModel& host);

/// What a fault rests on besides the source, given the symbols that bear on it; empty if nothing.
/// `isGeneral` says that it shows for aligned sizes too, so that no caller's promise about sizes avoids it.
std::string assumptionBehind(const SymbolSet& symbols, bool isGeneral, DataControl control,
                             const Trial& trial, const Evidence& evidence);

} // namespace cudalint
