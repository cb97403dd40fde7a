#include "analysis/link/IsolatedLaunch.h"

#include <llvm/ADT/StableHashing.h>

namespace cudalint {
namespace {

class Hasher {
public:
  /// Numbers, flags and enumerators.
  template <typename... Values>
  void add(Values... values) {
    (words_.push_back(static_cast<uint64_t>(values)), ...);
  }
  void addText(llvm::StringRef text) { add(llvm::xxh3_64bits(text)); }
  void addTerms(llvm::ArrayRef<Term> terms) {
    add(terms.size());
    for (const Term& term : terms)
      add(hashOf(term));
  }
  void addSize(const std::optional<Dim3>& size) { size ? add(size->x, size->y, size->z) : add(0); }
  uint64_t result() const { return llvm::stable_hash_combine(words_); }

private:
  /// Unlike Term::hash, it tells names and the shapes of constants apart, since findings quote both.
  uint64_t hashOf(const Term& term) {
    if (!term) return 0;
    if (const auto known = hashes_.find(term.identity()); known != hashes_.end()) return known->second;
    uint64_t hash = llvm::stable_hash_combine(term.hash(), static_cast<uint64_t>(term.op()),
                                              llvm::xxh3_64bits(term.name()));
    for (const Term& operand : term.operands())
      hash = llvm::stable_hash_combine(hash, hashOf(operand));
    return hashes_[term.identity()] = hash;
  }

  llvm::SmallVector<uint64_t, 128> words_;
  llvm::DenseMap<const void*, uint64_t> hashes_;
};

void addLaunch(const Launch& launch, Hasher& hasher) {
  hasher.addTerms(launch.grid);
  hasher.addTerms(launch.block);
  hasher.addTerms(launch.cluster);
  hasher.addTerms({launch.sharedBytes, launch.sharedBytesAllowed});
  hasher.addTerms(launch.facts);
  hasher.add(launch.isUncertain, launch.goesByTypes, launch.arguments.size(), launch.memory.size());
  for (const ArgumentField& field : launch.arguments) {
    hasher.add(field.parameter, field.offset, field.isReal, field.isKnownNonNull,
               field.pointer.buffer.value_or(~0U));
    hasher.addTerms({field.value, field.pointer.offset});
  }
  for (const KnownMemory& known : launch.memory) {
    hasher.add(known.buffer.value_or(~0U), known.isFill, known.isReal);
    hasher.addText(known.variable);
    hasher.addTerms({known.offset, known.bytes, known.value});
  }
}

} // namespace

uint64_t fingerprintOf(const IsolatedLaunch& isolated) {
  Hasher hasher;
  hasher.add(isolated.launch.has_value(), isolated.symbols.size(), isolated.buffers.size());
  if (isolated.launch) addLaunch(*isolated.launch, hasher);
  for (const auto [id, symbol] : llvm::enumerate(isolated.symbols)) {
    hasher.addText(symbol.name);
    hasher.add(symbol.bits, symbol.origin, symbol.usual.has_value(), symbol.usual.value_or(0), symbol.isWide,
               symbol.isComputed, isolated.blockCounts.contains(id), isolated.boundedOutOfSight.contains(id));
  }
  for (const Buffer& buffer : isolated.buffers) {
    hasher.add(buffer.kind, buffer.isGlobalVariable);
    hasher.addTerms(buffer.bytes);
  }
  hasher.addSize(isolated.hint.block);
  hasher.addSize(isolated.hint.grid);
  for (const StatedSize& size : isolated.hint.sizes) {
    hasher.addText(size.name);
    hasher.add(size.least.value_or(INT64_MIN), size.most.value_or(INT64_MAX), size.multipleOf.value_or(0));
  }
  hasher.add(isolated.replacesLaunch, isolated.fileHasExactGrids, isolated.hostTakesTail[0],
             isolated.hostTakesTail[1], isolated.hostTakesTail[2], isolated.isGeneral,
             isolated.standsForUnseen);
  return hasher.result();
}

} // namespace cudalint
