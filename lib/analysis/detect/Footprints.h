#pragma once

#include "analysis/execute/RunState.h"

namespace cudalint {

/// The part of a global array that one access reaches in one block, leaving out addresses that rest on data.
struct Footprint {
  unsigned array = 0;
  int64_t lowest = INT64_MAX;
  int64_t highest = INT64_MIN;
  /// The thread that gets furthest, counted within its block, and how it gets there.
  unsigned highestThread = 0;
  DataControl control = DataControl::None;

  bool isEmpty() const { return lowest > highest; }
};

struct Footprints {
  /// For each block that was run, by AccessId.
  std::vector<std::pair<Dim3, std::vector<Footprint>>> blocks;

  /// Empty if the block was not run.
  Footprint of(AccessId access, const Dim3& block) const;
  /// In the block that lies at `index` along one axis, and first along the others.
  Footprint along(AccessId access, unsigned axis, uint64_t index) const;
  /// That of the block in which the access gets furthest.
  std::pair<Dim3, Footprint> furthestOf(AccessId access) const;
};

class FootprintRecorder : public Observer {
public:
  FootprintRecorder(const RunState& state, Footprints& footprints) : state_(state), footprints_(footprints) {}

  void onBlockStart(const Block& block) override;
  void onAccess(const AccessEvent& event) override;

private:
  const RunState& state_;
  Footprints& footprints_;
};

} // namespace cudalint
