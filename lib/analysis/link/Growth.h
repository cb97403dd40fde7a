#pragma once

#include "model/terms/Term.h"

namespace cudalint {

/// No card has this much memory, so a fault that takes more cannot happen.
inline constexpr double kMoreThanAnyCard = 256.0 * (1 << 30);

/// The most that 32 bits hold.
inline double limitOf(bool isSigned) { return isSigned ? INT32_MAX : UINT32_MAX; }

/// What a sum, a product, a shift or a narrowing would come to if nothing were cut off it.
double exactValueOf(const Term& operation, bool isSigned, TermEvaluator& evaluate);

/// Nothing for values that are not allowed.
using Measure = llvm::function_ref<std::optional<double>(const SymbolValues&)>;

/// Doubles those of the symbols that raise the measure, in turn and so evenly, until it passes `limit`.
/// Doubling keeps sizes round, and meets no wrap before the one that is sought.
std::optional<SymbolValues> growPast(double limit, SymbolValues values, const SymbolSet& symbols,
                                     Measure measure);

/// The least value of `symbol` with which the measure still passes the limit, as it does with `values`.
int64_t leastToPass(double limit, SymbolValues values, SymbolId symbol, Measure measure);

} // namespace cudalint
