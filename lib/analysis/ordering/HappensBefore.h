// Which accesses are over, as far as a thread can know. Time is one counter for the whole run. A vector clock
// for each thread would be mostly equal entries, so it is kept as a few horizons: of the grid, of the block,
// of what the thread has acquired, and within a warp of each pair of lanes. It knows no instruction.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <array>
#include <cstdint>
#include <vector>

namespace cudalint {

/// When something happened, and in which thread. Time zero is before everything.
struct Epoch {
  uint32_t time = 0;
  /// Blocks count from 0 in the order in which they start; threads count within their block.
  uint16_t block = 0;
  uint16_t thread = 0;
};

class HappensBefore {
public:
  enum class Order : uint8_t {
    None,
    /// By the program's own order, or by barriers.
    Synchronized,
    /// Only by an atomic that another block wrote, which orders memory only with a fence.
    Acquired,
  };

  void startBlock(unsigned threads);
  /// The time of a new event.
  uint32_t tick() { return ++now_; }

  /// Those lanes meet. `running` are all that have not exited.
  void syncWarp(unsigned block, unsigned warp, uint32_t lanes, uint32_t running);
  /// The threads of `lanesByWarp` meet. If they are all that still run, what the others did is over too.
  void syncBlock(unsigned block, llvm::ArrayRef<uint32_t> lanesByWarp, bool isWholeBlock);
  void syncGrid();
  /// What each block has done is over for the others, though not for its own threads.
  void syncAcrossBlocks() { gridMetAt_ = tick(); }
  /// The thread learns that what happened up to `releasedAt` is over: in its block, or in all.
  void acquire(Epoch thread, uint32_t releasedAt, bool spansBlocks);

  Order orderOf(Epoch earlier, Epoch later) const {
    const BlockClocks& block = blocks_[later.block];
    const WarpClocks& warp = block.warps[later.thread / kLanes];
    const Horizon& horizon = warp.horizons[later.thread % kLanes];
    if (earlier.block != later.block)
      return earlier.time < gridMetAt_       ? Order::Synchronized
             : earlier.time < horizon.inGrid ? Order::Acquired
                                             : Order::None;
    if (earlier.thread == later.thread || earlier.time < std::max(block.metAt, horizon.inBlock))
      return Order::Synchronized;
    const bool haveMet =
        earlier.thread / kLanes == later.thread / kLanes &&
        (earlier.time < warp.allMetAt ||
         (!warp.pairMetAt.empty() &&
          earlier.time < warp.pairMetAt[later.thread % kLanes * kLanes + earlier.thread % kLanes]));
    return haveMet ? Order::Synchronized : Order::None;
  }

  /// Whether every thread of `block` is sure to come after the event.
  bool isOverFor(unsigned block, Epoch event) const {
    return event.block == block && event.time <= blocks_[block].metAt;
  }

private:
  static constexpr unsigned kLanes = 32;

  /// What a thread has learned, through atomics and named barriers, to be over.
  struct Horizon {
    uint32_t inBlock = 0;
    uint32_t inGrid = 0;

    void include(const Horizon& other) {
      *this = {std::max(inBlock, other.inBlock), std::max(inGrid, other.inGrid)};
    }
  };

  struct WarpClocks {
    std::array<Horizon, kLanes> horizons{};
    /// When all lanes last met, and when each pair did; the latter is empty until only some do.
    uint32_t allMetAt = 0;
    std::vector<uint32_t> pairMetAt;
  };

  struct BlockClocks {
    uint32_t metAt = 0;
    std::vector<WarpClocks> warps;
  };

  uint32_t now_ = 0;
  uint32_t gridMetAt_ = 0;
  std::vector<BlockClocks> blocks_;
};

} // namespace cudalint
