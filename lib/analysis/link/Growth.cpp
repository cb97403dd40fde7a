#include "analysis/link/Growth.h"

#include <cmath>

namespace cudalint {
namespace {

constexpr int64_t kLargestSize = int64_t{1} << 36;
/// Less is the effect of a rounding, or of a small addend.
constexpr double kLeastRise = 1.01;

} // namespace

double exactValueOf(const Term& operation, bool isSigned, TermEvaluator& evaluate) {
  const auto valueOf = [&](const Term& term) {
    // An unsigned number this large is a negative one that has been converted.
    const bool isNegative = evaluate.signedValue(term) < 0 && evaluate.signedValue(term) > -(1 << 24);
    return isSigned || isNegative ? static_cast<double>(evaluate.signedValue(term))
                                  : static_cast<double>(evaluate(term));
  };
  const llvm::ArrayRef<Term> operands = operation.operands();
  switch (operation.op()) {
  case TermOp::Add: return valueOf(operands[0]) + valueOf(operands[1]);
  case TermOp::Mul: return valueOf(operands[0]) * valueOf(operands[1]);
  case TermOp::Shl: return std::ldexp(valueOf(operands[0]), static_cast<int>(evaluate(operands[1]) % 64));
  case TermOp::Trunc: return valueOf(operands[0]);
  default: return valueOf(operation);
  }
}

std::optional<SymbolValues> growPast(double limit, SymbolValues values, const SymbolSet& symbols,
                                     Measure measure) {
  std::optional<double> reached = measure(values);
  const auto tryDoubling = [&](const SymbolSet& some) {
    SymbolValues larger = values;
    for (const SymbolId symbol : some) {
      larger[symbol] = std::max<int64_t>(1, larger[symbol]) * 2;
      if (larger[symbol] > kLargestSize) return false;
    }
    const std::optional<double> now = measure(larger);
    if (!now || *now <= *reached * kLeastRise) return false;
    std::tie(values, reached) = std::pair{std::move(larger), now};
    return true;
  };
  for (bool hasGrown = true; reached && *reached <= limit && std::exchange(hasGrown, false);) {
    for (const SymbolId symbol : symbols)
      if (*reached <= limit) hasGrown |= tryDoubling({symbol});
    // Sizes that must be equal only grow together.
    if (!hasGrown && symbols.size() > 1) hasGrown = tryDoubling(symbols);
  }
  return reached > limit ? std::optional(std::move(values)) : std::nullopt;
}

int64_t leastToPass(double limit, SymbolValues values, SymbolId symbol, Measure measure) {
  int64_t passing = values[symbol];
  for (int64_t fitting = 0; passing - fitting > 1;) {
    values[symbol] = fitting + (passing - fitting) / 2;
    (measure(values) > limit ? passing : fitting) = values[symbol];
  }
  return passing;
}

} // namespace cudalint
