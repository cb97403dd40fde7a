#include "analysis/detect/Footprints.h"

#include "analysis/execute/Address.h"
#include "analysis/execute/Arithmetic.h"
#include "model/Invariant.h"

namespace cudalint {

Footprint Footprints::of(AccessId access, const Dim3& block) const {
  const auto found = llvm::find_if(blocks, [&](const auto& each) { return each.first == block; });
  return found == blocks.end() ? Footprint() : found->second[access];
}

Footprint Footprints::along(AccessId access, unsigned axis, uint64_t index) const {
  Dim3 block{0, 0, 0};
  block[axis] = index;
  return of(access, block);
}

std::pair<Dim3, Footprint> Footprints::furthestOf(AccessId access) const {
  std::pair<Dim3, Footprint> furthest;
  for (const auto& [block, footprints] : blocks)
    if (footprints[access].highest > furthest.second.highest) furthest = {block, footprints[access]};
  return furthest;
}

void FootprintRecorder::onBlockStart(const Block& block) {
  checkInvariant(block.index == footprints_.blocks.size(), "blocks count from 0 as they start");
  footprints_.blocks.emplace_back(block.place, std::vector<Footprint>(state_.kernel.accesses.size()));
}

void FootprintRecorder::onAccess(const AccessEvent& event) {
  const LaneMask lanes = event.lanes & ~event.addresses.tainted;
  if (event.space != MemorySpace::Global || lanes == 0) return;
  Footprint& footprint = footprints_.blocks[state_.block->index].second[event.id];
  const auto [lowest, highest] = extremesOf(event.addresses, lanes);
  footprint.array = event.array;
  footprint.lowest = std::min(footprint.lowest, address::offsetOf(lowest));
  if (address::offsetOf(highest) <= footprint.highest) return;
  LaneMask rest = lanes;
  while (event.addresses.values[firstLane(rest)] != highest)
    rest &= rest - 1;
  footprint.highest = address::offsetOf(highest);
  footprint.highestThread = state_.warp->index * kLanes + firstLane(rest);
  footprint.control = state_.warp->controls.of(firstLane(rest));
}

} // namespace cudalint
