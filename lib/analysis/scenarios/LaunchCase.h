#pragma once

#include "analysis/facts/KernelFacts.h"
#include "analysis/link/Covers.h"
#include "analysis/link/FactSet.h"
#include "analysis/link/IsolatedLaunch.h"
#include "analysis/link/Values.h"

namespace cudalint {

/// The roles of SlotRole, and one for a symbol that only sets the size of the block.
enum class SymbolRole : uint8_t { Other, Flag, LoadStride, StoreStride, Size, BlockShape };

/// A launch joined to its kernel: a term for each argument, and what each open value is for.
struct LaunchCase {
  /// `given` must hold a launch.
  LaunchCase(const KernelFacts& kernelFacts, const IsolatedLaunch& given, bool isGuess);

  /// The symbols behind the slots and launch dimensions in `sources`.
  SymbolSet symbolsOf(const Origins& sources) const;
  /// Whether the source itself allows the value that a symbol has: by a bound or a default.
  bool isStated(SymbolId symbol, const SymbolValues& values) const;
  /// The facts, and that the GPU accepts the grid and the block.
  std::vector<Term> conditionsToRun() const;
  /// Absent if neither the kernel nor the launch names one.
  std::optional<Dim3> clusterIn(const SymbolValues& values) const;
  /// Whether the program's user types all the sizes, so that they can be in any proportion.
  bool areSizesGiven() const;

  const IsolatedLaunch& isolated;
  Launch launch;
  /// The launch's own, and one for each argument that the host leaves unknown.
  std::vector<Symbol> symbols;
  bool isGuessed = false;
  /// By slot. A term is null for a pointer and for an unknown real; a pointer is absent if it is unknown.
  std::vector<Term> slotTerms;
  std::vector<std::optional<BufferPointer>> slotPointers;
  std::vector<Term> bufferSizes;
  std::array<std::optional<CoverTerms>, kAxes> covers;
  std::map<SymbolId, SymbolRole> roles;
  /// Sizes that divide other sizes, such as a number of heads.
  SymbolSet divisors;
  /// Sizes by which the grid's items are thinned out, as in `items = (n + step - 1) / step`.
  SymbolSet steps;
  /// Sizes that are taken off others and size nothing themselves, such as a radius.
  SymbolSet margins;
  /// Strides that another index is added to, and that must be at least its range.
  SymbolSet leadingDimensions;
  FactSet facts;
  /// Those among them that the config states.
  std::vector<Term> statedFacts;
  /// Filled in as sizes are chosen.
  SymbolValues statedBounds;

private:
  void closeUnreadAxes(const KernelFacts& kernelFacts);
  void bindSlots(const KernelFacts& kernelFacts);
  Term termSetByHost(const Slot& slot) const;
  void assign(const Term& term, SymbolRole role);
  void assignShapeRoles();
  void gatherFacts(const KernelFacts& kernelFacts);
  void findSpecialSizes(const KernelFacts& kernelFacts);
};

} // namespace cudalint
