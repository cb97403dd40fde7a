// A few telling values for what a launch leaves open. All sizes of one scenario are equal where the facts
// allow, and strides are far apart, because that is the kindest reading of parameters whose relations are not
// stated.
#pragma once

#include "analysis/sizes/LaunchCase.h"

namespace cudalint {

struct Scenario {
  enum class Kind : uint8_t {
    /// The source's own constants and defaults.
    Stated,
    /// One more than a block covers; a few blocks and a bit.
    Smallest,
    Ragged,
    /// Large, and a multiple of every likely tile.
    Aligned,
    /// Chosen to take a path, in the launcher or in the kernel, that the others do not.
    Beyond,
    /// Aligned sizes that differ from each other, only to confirm a race.
    Unequal,
    /// Aligned with unit strides, which is only good for costs.
    Dense,
    /// Every size at the bound that the source states.
    Limit,
    /// 64-bit sizes past 32 bits, which is only good for overflows.
    Huge,
  };

  Kind kind = Kind::Stated;
  SymbolValues values;
  Dim3 grid;
  Dim3 block;
  /// The GPU would accept the launch.
  bool canRun = false;
  bool measuresCosts = false;
  unsigned seed = 0;
};

/// How many block shapes are worth trying for a launch that leaves its shape open.
unsigned shapeChoicesOf(const LaunchCase& launchCase);

/// Smallest first. Empty if no values satisfy the facts.
std::vector<Scenario> chooseScenarios(LaunchCase& launchCase, const KernelFacts& facts,
                                      llvm::ArrayRef<Symbol> symbols, unsigned shapeChoice);

/// A scenario near `near` in which `condition` holds, if there is one.
std::optional<Scenario> chooseScenarioWhere(const Term& condition, const Scenario& near,
                                            LaunchCase& launchCase, const KernelFacts& facts,
                                            llvm::ArrayRef<Symbol> symbols);

/// The sizes in rising and in falling order; empty unless there are several.
std::vector<Scenario> chooseUnequalScenarios(LaunchCase& launchCase, const KernelFacts& facts,
                                             llvm::ArrayRef<Symbol> symbols, unsigned shapeChoice);

} // namespace cudalint
