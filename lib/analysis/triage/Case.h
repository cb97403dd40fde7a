#pragma once

#include "analysis/detect/Trial.h"

namespace cudalint {

/// One piece of evidence, and all that a rule may look at to judge it.
struct Case {
  const Evidence& evidence;
  const Trial& trial;
  /// All of the launch's, this one among them.
  llvm::ArrayRef<Trial> trials;
  const PreparedKernel& prepared;
  const LaunchCase& launch;
  /// Where the block's shape is open: the faults that some other likely shape avoids.
  const std::set<FaultKey>& avoidedByOtherShapes;

  template <typename Kind>
  const Kind* as() const {
    return evidence.as<Kind>();
  }
  const KernelFacts& facts() const { return prepared.facts; }
  const Access& access(AccessId id) const { return prepared.described.accesses[id]; }
  const AccessFacts& known(AccessId id) const { return prepared.facts.accesses[id]; }
  const Array& array(unsigned index) const { return trial.seen->trace.arrays[index]; }
  const Symbol& symbol(SymbolId id) const { return launch.symbols[id]; }
  SymbolRole roleOf(SymbolId id) const { return launch.roles.at(id); }

  /// An overrun of an array whose size is known; null for any other evidence.
  const Overrun* overrunOfKnownSize() const;
  /// A race between two accesses that were seen to meet; null for any other evidence.
  const Race* observedRace() const;
  /// The bytes of a buffer or of dynamic shared memory; null for a declared array.
  Term sizeOf(const Array& some) const;
  /// The open values that decide how far into its array an access goes.
  SymbolSet symbolsLimiting(AccessId id) const { return launch.symbolsOf(known(id).limits); }
  /// The stores that may go to the array that an access goes to.
  llvm::SmallVector<AccessId> storesBeside(AccessId id) const;
  /// The open values that set the size of the block.
  SymbolSet symbolsOfBlock() const;
  /// Whether the fault also shows with round sizes, so that no caller's promise about sizes avoids it.
  bool showsWithRoundSizes() const;
  /// Whether evidence that was judged earlier in this trial stands, and is such.
  bool followsOn(llvm::function_ref<bool(const Evidence&)> isSuch) const;
};

} // namespace cudalint
