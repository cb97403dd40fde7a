#include "driver/Suggestion.h"

#include <algorithm>
#include <optional>

namespace cudalint {

std::string didYouMean(llvm::StringRef typed, llvm::ArrayRef<llvm::StringRef> known) {
  constexpr size_t kShortestFragment = 3;
  const llvm::StringRef bare = typed.ltrim('-');
  const size_t tolerated = std::max<size_t>(2, bare.size() / 2);

  // A slip of the finger wins over a name of which only a part was typed, and that over a looser likeness.
  std::optional<std::pair<unsigned, unsigned>> bestRank;
  llvm::StringRef best;
  for (const llvm::StringRef name : known) {
    const unsigned distance = name.ltrim('-').edit_distance_insensitive(bare);
    const bool isFragment = bare.size() >= kShortestFragment && name.contains_insensitive(bare);
    if (distance > tolerated && !isFragment) continue;
    const std::pair rank{distance <= 1 ? 0U : isFragment ? 1U : 2U, distance};
    if (bestRank && *bestRank <= rank) continue;
    bestRank = rank;
    best = name;
  }
  return bestRank ? "; did you mean '" + best.str() + "'?" : "";
}

} // namespace cudalint
