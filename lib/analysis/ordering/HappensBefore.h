// Which accesses are over, as far as a thread can know: the causality order of the PTX memory model. It knows
// no instruction.
//
// Barriers pass on all that their threads know. A flag passes on only what a fence before its write has
// released, to a thread that has a fence after its read, and only if the scopes of all four span both
// threads. Beyond PTX, a barrier may stand between a fence and its flag, as it does in much code from before
// scopes.
#pragma once

#include "analysis/ordering/Clock.h"
#include "model/device/Memory.h"

#include <llvm/ADT/DenseMap.h>

#include <array>
#include <memory>
#include <vector>

namespace cudalint {

/// Threads that do something together.
struct Lanes {
  uint16_t block = 0;
  uint16_t warp = 0;
  uint32_t mask = 0;

  static Lanes of(Epoch event) {
    return {event.block, static_cast<uint16_t>(event.warp()), uint32_t{1} << event.lane()};
  }
};

class HappensBefore {
public:
  enum class Order : uint8_t {
    None,
    /// It was released, and the later thread has read the flag, but has not acquired what came with it.
    Observed,
    Synchronized,
  };

  /// A barrier at which arriving and waiting are two steps. Ids are small.
  using Channel = uint32_t;
  /// A word that atomics or volatile accesses use.
  using Location = uint64_t;

  /// Blocks of one cluster have the same `cluster`.
  void startBlock(unsigned threads, unsigned cluster);
  /// The time of a new event.
  uint32_t tick() { return ++now_; }

  /// Those lanes meet. `running` are all of their warp that have not exited.
  void syncWarp(Lanes lanes, uint32_t running);
  /// All threads that still run meet. What the others did is over too.
  void syncBlock(unsigned block) { meet(block, block + 1); }
  void syncGrid();
  /// What each block has done is over for the others, though not for its own threads.
  void syncAcrossBlocks() { gridMetAt_ = tick(); }

  /// Unless it `releases`, it passes on only what a fence has released.
  void arrive(Channel channel, Lanes lanes, bool releases = true);
  /// Something that is no thread arrives, with what its issuer knew. Returns that event.
  Epoch arriveAsAgent(Channel channel, const Clock& known);
  void endPhase(Channel channel);
  /// The lanes learn of the arrivals in all phases that have ended.
  void pass(Channel channel, Lanes lanes);

  void acquireFence(Lanes lanes, MemoryScope scope);
  void releaseFence(Lanes lanes, MemoryScope scope);
  /// All that any of the lanes knows, their own events included.
  Clock knownTo(Lanes lanes);

  /// A strong read. Unless it `acquires`, what it observes waits for a fence.
  void read(Location location, Epoch reader, MemoryScope scope, bool acquires = false);
  /// A strong write. An update keeps what earlier writes have released, and so does a thread's own next
  /// write. `released` is what the write itself releases, besides the thread's fences.
  void write(Location location, Epoch writer, MemoryScope scope, bool isUpdate, const Clock& released = {});

  bool isOrdered(Epoch earlier, Epoch later) const {
    const BlockState& block = blocks_[later.block];
    const WarpState& warp = block.warps[later.warp()];
    if (earlier.block == later.block) {
      if (earlier.thread == later.thread || earlier.time < block.metAt ||
          (earlier.warp() == later.warp() && earlier.time < warp.metAt))
        return true;
    } else if (earlier.time < gridMetAt_ && earlier.block < kFirstAgent) {
      return true;
    }
    return warp.views && (*warp.views)[later.lane()].known.covers(earlier);
  }
  Order orderOf(Epoch earlier, Epoch later) const;

  /// The narrowest scope that spans both.
  MemoryScope distance(Epoch one, Epoch other) const;
  /// Whether every thread of `block` is sure to come after the event.
  bool isOverFor(unsigned block, Epoch event) const {
    return event.block == block && event.time <= blocks_[block].metAt;
  }
  /// When the block's threads last all met.
  uint32_t metAt(unsigned block) const { return blocks_[block].metAt; }

private:
  /// Each channel's agent has a block of its own from here on.
  static constexpr uint16_t kFirstAgent = 0x8000;
  static constexpr unsigned kScopes = 3;

  /// For the block, the cluster and the device.
  using ByScope = std::array<Clock, kScopes>;

  struct View {
    Clock known;
    /// What the thread knew at its latest fence of at least that scope.
    ByScope released;
    /// What a fence of at least that scope would acquire.
    ByScope observed;

    void join(const View& other);
    bool isCopyOf(const View& other) const;
  };

  struct WarpState {
    /// When all its lanes last met.
    uint32_t metAt = 0;
    /// By lane. Null while they know nothing but what the times of meeting say.
    std::unique_ptr<std::array<View, Epoch::kLanes>> views;
  };

  struct BlockState {
    unsigned cluster = 0;
    uint32_t metAt = 0;
    std::vector<WarpState> warps;
  };

  struct ChannelState {
    View gathering;
    View ended;
  };

  struct Messages {
    Epoch writer;
    /// By scope and by the block, cluster or device of that scope.
    llvm::SmallDenseMap<std::pair<unsigned, unsigned>, Clock, 4> clocks;
  };

  static unsigned levelsOf(MemoryScope scope) { return static_cast<unsigned>(scope); }
  std::pair<unsigned, unsigned> audienceOf(unsigned level, unsigned block) const;
  ChannelState& stateOf(Channel channel);
  /// The join of the lanes' views, which leaves out what the times of meeting say.
  View viewOf(Lanes lanes) const;
  /// Changes each distinct view among the lanes once.
  void update(Lanes lanes, llvm::function_ref<void(View&)> change);
  void meet(unsigned firstBlock, unsigned endBlock);
  Clock ownEventsOf(Lanes lanes);

  uint32_t now_ = 0;
  uint32_t gridMetAt_ = 0;
  std::vector<BlockState> blocks_;
  std::vector<ChannelState> channels_;
  llvm::DenseMap<Location, Messages> messages_;
};

} // namespace cudalint
