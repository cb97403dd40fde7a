// A few telling values for what a launch leaves open. All sizes of one scenario are equal where the facts
// allow, and strides are far apart, because that is the kindest reading of parameters whose relations are not
// stated.
#pragma once

#include "analysis/execute/ExecutionPlan.h"
#include "analysis/scenarios/LaunchCase.h"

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
    /// Such that the launcher chooses another grid or block, or one that can run at all.
    Beyond,
    /// Solved for, to get to a place in the kernel that the others do not.
    Steered,
    /// Aligned sizes that differ from each other, only to confirm a race.
    Unequal,
    /// Aligned with unit strides, which is only good for costs.
    Dense,
    /// Every size at the bound that the source states.
    Limit,
    /// Sizes that take an index past 32 bits, which is only good for overflows.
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
  /// Later blocks and warps run first.
  bool isReversed = false;
  /// For a huge one: nothing in the source shows that such sizes are meant.
  bool showsLimit = false;

  /// The rest is for a steered one. Its sizes are those of a stated or an aligned one; or one of them is zero
  /// or negative.
  bool hasRoundSizes = false;
  bool hasDegenerateSize = false;
  /// The symbols whose values were changed to get it there.
  SymbolSet moved;
  /// What it was solved for: "a second turn of a loop".
  std::string_view goal;
  /// The blocks in which the goals lie.
  std::vector<Dim3> places;
  Steering steering;
  /// By slot: pointers that are null, and how many elements others lie past an aligned address.
  std::set<unsigned> nullPointers;
  std::map<unsigned, uint64_t> skews;

  /// Whether its strides and sizes are such that a fault in it means something.
  bool seeksFaults() const { return kind != Kind::Dense && kind != Kind::Huge; }
};

/// "round sizes", "a second turn of a loop".
std::string_view purposeOf(const Scenario& scenario);

/// How many block shapes are worth trying for a launch that leaves its shape open.
unsigned shapeChoicesOf(const LaunchCase& launchCase);

/// Works out the grid and the block from the scenario's values, and whether it can run.
void evaluateLaunch(Scenario& scenario, const LaunchCase& launchCase);

/// Smallest first. Empty if no values satisfy the facts.
std::vector<Scenario> chooseScenarios(LaunchCase& launchCase, const KernelFacts& facts, unsigned shapeChoice,
                                      Solver& solver);

/// The source's own sizes, or a few that owe nothing to the block's shape, so that a rewrite gets the same.
std::vector<Scenario> chooseFixedScenarios(LaunchCase& launchCase, const KernelFacts& facts, Solver& solver);

/// The sizes in rising and in falling order; empty unless there are several.
std::vector<Scenario> chooseUnequalScenarios(LaunchCase& launchCase, const KernelFacts& facts,
                                             unsigned shapeChoice, Solver& solver);

} // namespace cudalint
