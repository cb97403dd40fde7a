// Bounds on an integer expression of a kernel, from its launch, its loops and the tests on the way to it.
#pragma once

#include "checks/fixes/support/Builds.h"
#include "checks/fixes/support/Queries.h"

#include <limits>

namespace cudalint {

/// In doubles, which neither overflow nor lose anything at the sizes of an array.
struct Interval {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
};

/// A comparison that holds at some place.
struct KnownComparison {
  const SyntaxNode* left;
  llvm::StringRef comparison;
  const SyntaxNode* right;
};

/// What the `if`s, loops and early exits around a node say there in every build. Each comes both ways round.
std::vector<KnownComparison> factsAt(const SyntaxNode& place);

class IntervalFinder {
public:
  /// `launch` is null if none is in sight.
  IntervalFinder(const Dim3& block, const Launch* launch) : block_(block), launch_(launch) {}

  Interval whereItStands(const SyntaxNode& expression);
  /// With no help from the tests around it, but for those of loops.
  Interval anywhere(const SyntaxNode& expression);
  /// Of the constants that the answers so far rest on.
  const Variation& variation() const { return variation_; }

private:
  using Comparisons = llvm::ArrayRef<KnownComparison>;

  Interval of(const SyntaxNode& expression, Comparisons facts);
  Interval byItsForm(const SyntaxNode& node, Comparisons facts);
  Interval ofOperation(const SyntaxNode& node, Comparisons facts);
  Interval ofVariable(const SyntaxNode& name, Comparisons facts);
  Interval ofParameter(const SyntaxNode& parameter);
  Interval ofCounter(const SyntaxNode& name, const SyntaxNode& loop);
  Interval narrowed(Interval interval, const SyntaxNode& expression, Comparisons facts);

  Dim3 block_;
  const Launch* launch_;
  Variation variation_;
  unsigned depth_ = 0;
  unsigned steps_ = 0;
};

} // namespace cudalint
