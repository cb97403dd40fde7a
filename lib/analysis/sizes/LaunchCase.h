#pragma once

#include "analysis/facts/KernelFacts.h"
#include "analysis/sizes/Covers.h"
#include "analysis/sizes/FactSet.h"

namespace cudalint {

/// The roles of SlotRole, and one for a symbol that only sets the size of the block.
enum class SymbolRole : uint8_t { Other, Flag, LoadStride, StoreStride, Size, BlockShape };

/// A launch joined to its kernel: a term for each argument, and what each open value is for.
struct LaunchCase {
  /// Gives the arguments that the host leaves unknown new symbols in `host`.
  LaunchCase(const KernelFacts& kernelFacts, Launch described, std::optional<unsigned> indexInHost,
             HostModel& host);

  /// The symbols behind the slots and launch dimensions in `sources`.
  SymbolSet symbolsOf(const Origins& sources) const;

  Launch launch;
  /// Absent for a launch that is assumed.
  std::optional<unsigned> index;
  /// The grid is not made up out of nothing: the user has given it, or the source has a launch.
  bool isGridGiven = false;
  /// By slot. A term is null for a pointer and for an unknown real; a pointer is absent if it is unknown.
  std::vector<Term> slotTerms;
  std::vector<std::optional<BufferPointer>> slotPointers;
  std::vector<Term> bufferSizes;
  std::array<std::optional<CoverTerms>, kAxes> covers;
  std::map<SymbolId, SymbolRole> roles;
  /// Sizes that divide other sizes, such as a number of heads.
  SymbolSet divisors;
  /// Sizes that are taken off others and size nothing themselves, such as a radius.
  SymbolSet margins;
  /// Strides that another index is added to, and that must be at least its range.
  SymbolSet leadingDimensions;
  /// Sizes that are the number of blocks of another launch, and so fit 31 bits whatever their type.
  SymbolSet blockCounts;
  FactSet facts;
  /// Filled in as sizes are chosen.
  SymbolValues statedBounds;

private:
  void findBlockCounts(const HostModel& host);
  void findSpecialSizes(const KernelFacts& kernelFacts);
};

} // namespace cudalint
