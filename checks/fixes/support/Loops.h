#pragma once

#include "checks/fixes/support/Audit.h"

namespace cudalint {

/// `for (int i = start; condition; i += step)`, where nothing else changes `i`.
struct CountedLoop {
  const SyntaxNode& loop;
  const SyntaxNode& counter;
  /// Null for `++`.
  const SyntaxNode* step;

  const SyntaxNode& start() const { return counter[0]; }
  const SyntaxNode& condition() const { return loop[1]; }
  const SyntaxNode& body() const { return loop[3]; }
  /// `n`, if the condition is `i < n`.
  const SyntaxNode* bound() const;
  bool hasUnitStep() const { return !step || step->value == 1; }
};

std::optional<CountedLoop> asCountedLoop(const SyntaxNode* loop);
/// Whether each turn gives it another value: the counter enters it once, through sums and products alone.
bool followsCounter(const SyntaxNode& index, const CountedLoop& loop);
const SyntaxNode* outermostLoopAround(const SyntaxNode& node);

/// Audits that its turns may be dealt out to other threads: each writes its own elements, none leaves the
/// loop or passes a value to the next, and the kernel does nothing outside it.
bool auditIndependentTurns(const CountedLoop& loop, Audit& audit);
bool isGridStride(const CountedLoop& loop);
/// The number of threads in the grid, as wide as the counter.
std::string gridStrideFor(const SyntaxNode& counter);
/// Turns a loop of one thread or one block over all the data into a grid-stride loop. False if it is neither.
bool spreadOverGrid(const CountedLoop& loop, Patch& patch);

} // namespace cudalint
