#include "model/results/Ledger.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {

void Ledger::add(LedgerEntry gap) {
  const auto sameKind = std::ranges::equal_range(gaps, gap.kind, {}, &LedgerEntry::kind);
  const bool isKnown = llvm::any_of(sameKind, [&](const LedgerEntry& other) {
    return other.site == gap.site && other.position == gap.position && other.reason == gap.reason;
  });
  if (!isKnown) gaps.insert(sameKind.end(), std::move(gap));
}

void Ledger::merge(const Ledger& other) {
  accesses.resize(std::max(accesses.size(), other.accesses.size()));
  for (const auto [own, added] : llvm::zip(accesses, other.accesses))
    own = {own.hasRun || added.hasRun, own.isMissed || added.isMissed, own.isSized || added.isSized};
  for (const LedgerEntry& gap : other.gaps)
    add(gap);
}

bool Ledger::has(GapKind kind) const {
  return std::ranges::binary_search(gaps, kind, {}, &LedgerEntry::kind);
}

} // namespace cudalint
