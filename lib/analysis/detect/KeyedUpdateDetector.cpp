// `totals[key[i]] += x` races whenever two threads load one key. Whether the made-up keys happen to repeat
// says nothing, so this looks only at how many threads make the update.
#include "analysis/detect/Detector.h"

namespace cudalint {
namespace {

class KeyedUpdateDetector : public Detector {
public:
  using Detector::Detector;

  void onAccess(const AccessEvent& event) override {
    const LaneMask lanes = event.lanes & event.addresses.tainted;
    if (!state().facts.accesses[event.id].key || event.space == MemorySpace::Local || lanes == 0) return;
    const MemoryEvent first = eventOf(event, firstLane(lanes));
    Update& update = updates_.try_emplace(event.id, Update{first, event.array}).first->second;
    update.first.control = std::min(update.first.control, first.control);
    update.blocks.insert(state().block->index);
    if (update.first.thread.block == first.thread.block)
      forEachLane(lanes, [&](unsigned lane) { update.threads.set(state().warp->index * kLanes + lane); });
  }

  void finish() override {
    for (const auto& [id, update] : updates_) {
      const bool spansBlocks = state().trace.arrays[update.array].space == MemorySpace::Global &&
                               state().facts.accesses[id].address.growth.blockAxes() == 0;
      // A grid may be far larger than its work, so only blocks that all took part stand for those not run.
      const uint64_t blocks = update.blocks.size() == state().trace.blocks.size() ? state().plan.grid.count()
                                                                                  : update.blocks.size();
      // The last of them may be nearly empty.
      const uint64_t threads = update.threads.count() * (spansBlocks ? std::max<uint64_t>(1, blocks - 1) : 1);
      if (threads > 1)
        report(Race{.kind = Race::Kind::KeyedUpdate,
                    .first = update.first,
                    .second = update.first,
                    .array = update.array,
                    .threads = threads});
    }
  }

private:
  struct Update {
    MemoryEvent first;
    unsigned array = 0;
    /// Those of the first block that made any.
    std::bitset<1024> threads;
    llvm::SmallDenseSet<unsigned> blocks;
  };

  std::map<AccessId, Update> updates_;
};

const RegisteredDetector<KeyedUpdateDetector> kDetector("updates through keys");

} // namespace
} // namespace cudalint
