// How a kernel in which a thread works through a row can be run by a warp instead. All lanes run all of it,
// except that they share out the turns of the split loops, and that lane 0 alone has effects elsewhere.
#pragma once

#include "checks/fixes/rows/Carried.h"

namespace cudalint {

struct SplitLoop {
  CountedLoop loop;
  std::vector<Carried> carried;
};

struct RowPlan {
  std::vector<SplitLoop> loops;
  /// Statements.
  Nodes ofFirstLane;
};

/// Nothing unless that loop and all other long inner loops can be split. The audit fails
/// if one lane might need what another writes.
std::optional<RowPlan> planRows(const SyntaxNode& loop, Audit& audit);

} // namespace cudalint
