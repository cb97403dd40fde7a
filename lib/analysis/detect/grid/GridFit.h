// Faults of a grid that does not fit its data, read off the footprints of a finished run. Where a buffer's
// size is not visible, the data is as long as the numerator of the grid's division.
#pragma once

#include "analysis/detect/Trial.h"

namespace cudalint {

inline bool hasAxis(unsigned axes, unsigned axis) { return (axes >> axis & 1) != 0; }

struct GridFit {
  const PreparedKernel& kernel;
  const LaunchCase& launch;
  const Trial& trial;

  /// How many bytes an access moves on for each item of an axis' cover: zero if it does not follow the items,
  /// and nothing if there is no second block to tell by.
  std::optional<int64_t> bytesPerItem(AccessId access, unsigned axis) const;
  /// Whether the threads of the grid share out the items of that axis' cover through this access.
  bool followsItems(AccessId access, unsigned axis) const;
};

void findOvershoots(const GridFit& fit, std::vector<AnyFault>& found);
void findDroppedTails(const GridFit& fit, std::vector<AnyFault>& found);
void findUnreachedGuards(const GridFit& fit, std::vector<AnyFault>& found);
void findWrongStarts(const GridFit& fit, std::vector<AnyFault>& found);

/// The integer parameters that the grid or a loop takes in steps that do not divide them.
std::vector<TiledSize> findRaggedSizes(const GridFit& fit);

std::vector<AnyFault> findMisfits(const GridFit& fit);

} // namespace cudalint
