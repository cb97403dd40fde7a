#include "analysis/ordering/HappensBefore.h"

#include "model/Invariant.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace cudalint {
namespace {

template <typename Visit>
void forEachBit(uint32_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1)
    visit(std::countr_zero(bits));
}

} // namespace

void HappensBefore::startBlock(unsigned threads) {
  blocks_.emplace_back().warps.resize((threads + kLanes - 1) / kLanes);
}

void HappensBefore::syncWarp(unsigned block, unsigned warp, uint32_t lanes, uint32_t running) {
  WarpClocks& clocks = blocks_[block].warps[warp];
  const uint32_t now = tick();
  Horizon horizon;
  forEachBit(lanes, [&](unsigned lane) { horizon.include(clocks.horizons[lane]); });
  forEachBit(lanes, [&](unsigned lane) { clocks.horizons[lane] = horizon; });
  if (lanes == running) {
    clocks.allMetAt = now;
    return;
  }
  clocks.pairMetAt.resize(size_t{kLanes} * kLanes);
  for (unsigned other = 0; other < kLanes; ++other) {
    uint32_t known = (lanes >> other & 1) != 0 ? now : 0;
    forEachBit(lanes,
               [&](unsigned lane) { known = std::max(known, clocks.pairMetAt[lane * kLanes + other]); });
    forEachBit(lanes, [&](unsigned lane) { clocks.pairMetAt[lane * kLanes + other] = known; });
  }
}

void HappensBefore::syncBlock(unsigned block, llvm::ArrayRef<uint32_t> lanesByWarp, bool isWholeBlock) {
  BlockClocks& clocks = blocks_[block];
  Horizon horizon{tick()};
  for (const auto [warp, lanes] : llvm::zip_equal(clocks.warps, lanesByWarp))
    forEachBit(lanes, [&](unsigned lane) { horizon.include(warp.horizons[lane]); });
  for (const auto [warp, lanes] : llvm::zip_equal(clocks.warps, lanesByWarp))
    forEachBit(lanes, [&](unsigned lane) { warp.horizons[lane] = horizon; });
  if (isWholeBlock) clocks.metAt = now_;
}

void HappensBefore::syncGrid() {
  syncAcrossBlocks();
  for (BlockClocks& block : blocks_)
    block.metAt = now_;
}

void HappensBefore::acquire(Epoch thread, uint32_t releasedAt, bool spansBlocks) {
  checkInvariant(releasedAt <= now_, "only the past can be acquired");
  blocks_[thread.block].warps[thread.thread / kLanes].horizons[thread.thread % kLanes].include(
      {releasedAt + 1, spansBlocks ? releasedAt + 1 : 0});
}

} // namespace cudalint
