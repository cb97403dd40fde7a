// Where the lanes of one request land: what the terminal strip and the page's diagram both draw.
#pragma once

#include "gpu/Transactions.h"
#include "model/results/LintResult.h"

namespace cudalint::report {

/// A bank, a sector or a constant address that some lane touches.
struct LaneTarget {
  /// The bank; or the distance from the request's lowest sector or address, in sectors or bytes.
  uint64_t number = 0;
  /// Above 1 for the neighbouring banks that the same lanes of a wide access touch.
  unsigned width = 1;
  /// Bit `i` is set if lane `i` touches it.
  uint32_t lanes = 0;
  /// The distinct words that queue at a bank.
  unsigned words = 0;
  /// Bit `i` is set if byte `i` of a sector is used.
  uint32_t usedBytes = 0;
};

struct LaneMap {
  MemorySpace space = MemorySpace::Global;
  gpu::RequestCost cost;
  uint32_t activeLanes = 0;
  /// The active lanes that `targets` covers: for a wide shared access, those of its slowest phase.
  uint32_t shownLanes = 0;
  /// In rising order; never empty.
  std::vector<LaneTarget> targets;
};

/// Nothing unless the access is costly and its sample shows why.
std::optional<LaneMap> laneMapOf(const AccessReport& access);

/// "bank 3", "banks 4-7", "sector +128" or "byte +16".
std::string describeTarget(const LaneTarget& target, MemorySpace space);

/// "32 words" for a bank, "4 of 32 B" for a sector, "2 lanes" for an address.
std::string describeLoad(const LaneTarget& target, MemorySpace space);

/// The picture in one sentence.
std::string captionOf(const LaneMap& map);

} // namespace cudalint::report
