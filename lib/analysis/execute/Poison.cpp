#include "analysis/execute/Poison.h"

namespace cudalint {
namespace {

constexpr size_t kMostPoisons = 32'768;
/// One place that gives poison in every turn must not crowd the others out.
constexpr unsigned kMostPoisonsOfOnePlace = 2048;

} // namespace

Poison Poison::at(Kind kind, uint32_t id, const Block& block, const Warp& warp) {
  Poison poison{.kind = kind, .id = id, .block = block.place, .warp = warp.index};
  forEachLane(warp.controls.controlled(),
              [&](unsigned lane) { poison.controls[lane] = warp.controls.of(lane); });
  return poison;
}

void Poison::restOnData(LaneMask some) {
  forEachLane(some, [&](unsigned lane) { controls[lane] = std::max(controls[lane], DataControl::Open); });
}

void PoisonTable::add(const Poison& poison, Register& result, LaneMask running) {
  if (poison.lanes == 0 ||
      ++counts_[{poison.id, static_cast<unsigned>(poison.kind)}] > kMostPoisonsOfOnePlace)
    return;
  hasOverflowed_ |= poisons_.size() >= kMostPoisons;
  if (hasOverflowed_) return;
  // The first cause is the one to tell of.
  const bool hasEarlierCause =
      (result.poisoned & ~poison.lanes & running) != 0 && poison.kind == Poison::Kind::AbsentLane;
  result.poisoned |= poison.lanes;
  if (hasEarlierCause && poisons_[result.poison].warp == poison.warp) return;
  result.poison = poisons_.size();
  poisons_.push_back(poison);
}

} // namespace cudalint
