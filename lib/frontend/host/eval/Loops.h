#pragma once

#include "frontend/host/eval/Part.h"

namespace cudalint {

/// A loop of any kind.
struct LoopParts {
  const clang::Stmt* whole = nullptr;
  const clang::Expr* condition = nullptr;
  const clang::Expr* increment = nullptr;
  const clang::Stmt* variable = nullptr;
  const clang::Stmt* body = nullptr;
  bool testsLast = false;
};

/// Runs a short loop in full. Of any other it runs the first turns exactly, then one turn that stands for the
/// rest, and forgets whatever the loop changes.
class LoopRunner : EvaluatorPart {
public:
  using EvaluatorPart::EvaluatorPart;

  void run(const LoopParts& loop);

private:
  /// `for (i = start; i < limit; i += step)`
  struct Counter {
    const clang::Expr* variable = nullptr;
    Term start;
    Term step;
    Term tripCount;
  };

  std::optional<Counter> counterOf(const LoopParts& loop);
  /// Returns whether the condition was a constant.
  bool runTurn(const LoopParts& loop, bool skipsTest);
  void summarizeRemainingTurns(const LoopParts& loop, const std::optional<Counter>& counter,
                               const State& entry, bool runsTurn);

  unsigned loops_ = 0;
};

} // namespace cudalint
