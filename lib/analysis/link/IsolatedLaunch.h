#pragma once

#include "model/host/StatedSize.h"

namespace cudalint {

/// What the user has said of a kernel's launches. The block and the grid are for one that is not in the
/// source.
struct LaunchHint {
  std::optional<Dim3> block;
  std::optional<Dim3> grid;
  std::vector<StatedSize> sizes;
  bool asksForProofs = false;
};

/// A launch with all that the analysis may know of its program, and nothing else: no positions, and symbols
/// and buffers numbered from zero. Two calls that launch alike, and one launch before and after an edit
/// elsewhere, are equal values.
struct IsolatedLaunch {
  /// Absent if none is in sight, so that one is to be guessed.
  std::optional<Launch> launch;
  std::vector<Symbol> symbols;
  std::vector<Buffer> buffers;

  LaunchHint hint;
  /// For a guess: whether the source has a launch that could not be run.
  bool replacesLaunch = false;
  /// The file's launches divide their sizes by the block, and never round up.
  bool fileHasExactGrids = false;
  /// By axis: other host code takes up what the division that sizes the grid leaves over.
  std::array<bool, kAxes> hostTakesTail{};
  /// Sizes that are the number of blocks of another launch, and so fit 31 bits whatever their type.
  SymbolSet blockCounts;
  /// Symbols of facts that were too large to keep.
  SymbolSet boundedOutOfSight;
  /// Its symbols stand for terms of the host, and so may have any value that those have.
  bool isGeneral = false;
  /// It also stands for the launches that the host's model has left out.
  bool standsForUnseen = false;
};

/// Equal for equal values, in any process.
uint64_t fingerprintOf(const IsolatedLaunch& isolated);

} // namespace cudalint
