// The variables that a loop passes from one turn to the next, and how the lanes' shares of each are joined.
#pragma once

#include "checks/fixes/support/Loops.h"

namespace cudalint {

struct Carried {
  enum class Kind : uint8_t {
    /// `v += e` or `v = v + e`.
    Sum,
    /// `v = max(v, e)` and its kin.
    Call,
    /// `if (e > v) v = e;`, perhaps with `place = counter;`.
    Record
  };

  Kind kind = Kind::Sum;
  const SyntaxNode* variable = nullptr;
  /// The function, or the comparison that a better value passes.
  std::string operation;
  const SyntaxNode* place = nullptr;
};

/// Nothing unless each outer variable that the loop changes is one of these, or is dead between turns.
std::optional<std::vector<Carried>> carriedBy(const CountedLoop& loop);

/// What must stand before the loop, so that a sum's first value counts once.
std::string openingOf(llvm::ArrayRef<Carried> all, const CountedLoop& loop, llvm::StringRef lane);
/// The shuffles after which every lane has the whole loop's result.
std::string joiningOf(llvm::ArrayRef<Carried> all, const SyntaxNode& function);

} // namespace cudalint
