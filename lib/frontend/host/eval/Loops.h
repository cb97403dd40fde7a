#pragma once

#include "frontend/host/eval/LoopShapes.h"
#include "frontend/host/eval/Part.h"

namespace cudalint {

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
    Term limit;
    Term tripCount;
  };

  std::optional<Counter> counterOf(const LoopParts& loop);
  /// Does the work of a loop that rounds a size up, if it is one.
  bool roundUp(const LoopParts& loop);
  /// Returns whether the condition was a constant.
  bool runTurn(const LoopParts& loop, bool skipsTest);
  /// After a turn that began with the counter at `start`: whether the loop takes exactly its trip count.
  bool runsToItsLimit(const LoopParts& loop, const Counter& counter, const Term& start);
  void summarizeRemainingTurns(const LoopParts& loop, const std::optional<Counter>& counter,
                               const State& entry, bool runsTurn);
  /// Sets the counter to what it is in any later turn, and returns that.
  Term placeInAnyTurn(const Counter& counter);
  bool hasStepped(const LoopParts& loop, const Counter& counter, const Term& position);
  /// Whether the size that it tests has been doubled as often as its 32 bits allow.
  bool isAboutToWrap(const LoopParts& loop);
  /// For a strict model: loosens the state until one turn stands for all that remain.
  void coverRemainingTurns(const LoopParts& loop, uint64_t lastStep);

  unsigned loops_ = 0;
};

} // namespace cudalint
