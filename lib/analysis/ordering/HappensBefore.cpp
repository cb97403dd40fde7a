#include "analysis/ordering/HappensBefore.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include <bit>

namespace cudalint {

void HappensBefore::View::join(const View& other) {
  known.join(other.known);
  for (unsigned level = 0; level < kScopes; ++level) {
    released[level].join(other.released[level]);
    observed[level].join(other.observed[level]);
  }
}

bool HappensBefore::View::isCopyOf(const View& other) const {
  const auto isCopy = std::mem_fn(&Clock::isCopyOf);
  return known.isCopyOf(other.known) && std::ranges::equal(released, other.released, isCopy) &&
         std::ranges::equal(observed, other.observed, isCopy);
}

void HappensBefore::startBlock(unsigned threads, unsigned cluster) {
  BlockState& block = blocks_.emplace_back();
  block.cluster = cluster;
  block.warps.resize(llvm::divideCeil(threads, Epoch::kLanes));
}

HappensBefore::View HappensBefore::viewOf(Lanes lanes) const {
  const auto& views = blocks_[lanes.block].warps[lanes.warp].views;
  View all;
  const View* last = nullptr;
  for (uint32_t rest = views ? lanes.mask : 0; rest != 0; rest &= rest - 1) {
    const View& view = (*views)[std::countr_zero(rest)];
    if (!last || !view.isCopyOf(*last)) all.join(view);
    last = &view;
  }
  return all;
}

void HappensBefore::update(Lanes lanes, llvm::function_ref<void(View&)> change) {
  auto& views = blocks_[lanes.block].warps[lanes.warp].views;
  if (!views) views = std::make_unique<std::array<View, Epoch::kLanes>>();
  View before;
  const View* after = nullptr;
  for (uint32_t rest = lanes.mask; rest != 0; rest &= rest - 1) {
    View& view = (*views)[std::countr_zero(rest)];
    if (after && view.isCopyOf(before)) {
      if (!view.isCopyOf(*after)) view = *after;
      continue;
    }
    before = view;
    change(view);
    after = &view;
  }
}

Clock HappensBefore::ownEventsOf(Lanes lanes) {
  const BlockState& block = blocks_[lanes.block];
  return Clock({{.block = lanes.block, .time = block.metAt},
                {.block = lanes.block, .warp = lanes.warp, .time = block.warps[lanes.warp].metAt},
                {lanes.block, lanes.warp, lanes.mask, tick()}});
}

Clock HappensBefore::knownTo(Lanes lanes) {
  Clock known = viewOf(lanes).known;
  known.join(ownEventsOf(lanes));
  return known;
}

// Barriers

void HappensBefore::syncWarp(Lanes lanes, uint32_t running) {
  View all = viewOf(lanes);
  if ((running & ~lanes.mask) == 0)
    blocks_[lanes.block].warps[lanes.warp].metAt = tick();
  else
    all.known.join(ownEventsOf(lanes));
  if (!all.isCopyOf({})) update(lanes, [&](View& view) { view = all; });
}

void HappensBefore::meet(unsigned firstBlock, unsigned endBlock) {
  const auto forEachWarp = [&](llvm::function_ref<void(Lanes)> visit) {
    for (const auto block : llvm::seq<uint16_t>(firstBlock, endBlock))
      for (const auto warp : llvm::seq<uint16_t>(blocks_[block].warps.size()))
        visit({block, warp, UINT32_MAX});
  };
  for (unsigned block = firstBlock; block < endBlock; ++block)
    blocks_[block].metAt = tick();
  View all;
  forEachWarp([&](Lanes lanes) { all.join(viewOf(lanes)); });
  if (!all.isCopyOf({})) forEachWarp([&](Lanes lanes) { update(lanes, [&](View& view) { view = all; }); });
}

void HappensBefore::syncGrid() {
  meet(0, blocks_.size());
  syncAcrossBlocks();
}

HappensBefore::ChannelState& HappensBefore::stateOf(Channel channel) {
  if (channel >= channels_.size()) channels_.resize(channel + size_t{1});
  return channels_[channel];
}

void HappensBefore::arrive(Channel channel, Lanes lanes, bool releases) {
  View view = viewOf(lanes);
  if (releases)
    view.known.join(ownEventsOf(lanes));
  else
    view = {view.released[levelsOf(MemoryScope::Cluster) - 1]};
  stateOf(channel).gathering.join(view);
}

Epoch HappensBefore::arriveAsAgent(Channel channel, const Clock& known) {
  const Epoch event{tick(), static_cast<uint16_t>(kFirstAgent | channel)};
  Clock& gathered = stateOf(channel).gathering.known;
  gathered.join(known);
  gathered.join(Clock({{.block = event.block, .time = tick()}}));
  return event;
}

void HappensBefore::endPhase(Channel channel) {
  ChannelState& state = stateOf(channel);
  state.ended = state.gathering;
}

void HappensBefore::pass(Channel channel, Lanes lanes) {
  update(lanes, [&](View& view) { view.join(stateOf(channel).ended); });
}

// Fences and flags

void HappensBefore::acquireFence(Lanes lanes, MemoryScope scope) {
  if (!blocks_[lanes.block].warps[lanes.warp].views) return;
  update(lanes, [&](View& view) {
    for (unsigned level = 0; level < levelsOf(scope); ++level)
      view.known.join(std::exchange(view.observed[level], {}));
  });
}

// Lanes that fence together are taken to release each other's events too, which saves a clock for each.
void HappensBefore::releaseFence(Lanes lanes, MemoryScope scope) {
  const Clock own = ownEventsOf(lanes);
  update(lanes, [&](View& view) {
    Clock known = view.known;
    known.join(own);
    for (unsigned level = 0; level < levelsOf(scope); ++level)
      view.released[level].join(known);
  });
}

std::pair<unsigned, unsigned> HappensBefore::audienceOf(unsigned level, unsigned block) const {
  return {level, std::array{block, blocks_[block].cluster, 0U}[level]};
}

void HappensBefore::read(Location location, Epoch reader, MemoryScope scope, bool acquires) {
  const auto messages = messages_.find(location);
  if (messages == messages_.end()) return;
  update(Lanes::of(reader), [&](View& view) {
    for (unsigned level = 0; level < levelsOf(scope); ++level)
      (acquires ? view.known : view.observed[level])
          .join(messages->second.clocks.lookup(audienceOf(level, reader.block)));
  });
}

void HappensBefore::write(Location location, Epoch writer, MemoryScope scope, bool isUpdate,
                          const Clock& released) {
  if (const auto old = messages_.find(location);
      old != messages_.end() && !isUpdate && distance(old->second.writer, writer) != MemoryScope::Thread)
    messages_.erase(old);
  const auto& views = blocks_[writer.block].warps[writer.warp()].views;
  for (unsigned level = 0; level < levelsOf(scope); ++level) {
    Clock sent = released;
    if (views) sent.join((*views)[writer.lane()].released[level]);
    if (sent.isEmpty()) continue;
    Messages& messages = messages_[location];
    messages.writer = writer;
    messages.clocks[audienceOf(level, writer.block)].join(sent);
  }
}

// Questions

HappensBefore::Order HappensBefore::orderOf(Epoch earlier, Epoch later) const {
  if (isOrdered(earlier, later)) return Order::Synchronized;
  const auto& views = blocks_[later.block].warps[later.warp()].views;
  const auto covers = [&](const Clock& clock) { return clock.covers(earlier); };
  return views && llvm::any_of((*views)[later.lane()].observed, covers) ? Order::Observed : Order::None;
}

MemoryScope HappensBefore::distance(Epoch one, Epoch other) const {
  if (one.block == other.block) return one.thread == other.thread ? MemoryScope::Thread : MemoryScope::Block;
  return blocks_[one.block].cluster == blocks_[other.block].cluster ? MemoryScope::Cluster
                                                                    : MemoryScope::Device;
}

} // namespace cudalint
