#pragma once

#include "model/results/Run.h"

namespace cudalint {

/// The division that sizes one axis of a grid, whichever way it rounds and however that is spelled.
struct CoverTerms {
  /// As written, before any rounding term is taken off.
  Term numerator;
  Term items;
  Term divisor;
  std::string itemsName;

  Cover evaluate(TermEvaluator& evaluator) const;
};

std::optional<CoverTerms> coverOf(const Term& gridSize, llvm::ArrayRef<Symbol> symbols);

} // namespace cudalint
