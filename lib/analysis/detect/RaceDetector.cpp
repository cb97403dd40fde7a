// Keeps, for each word, the latest store and a few loads and atomics, and asks HappensBefore about each that
// a new access conflicts with.
#include "analysis/detect/Detector.h"
#include "analysis/execute/Address.h"
#include "analysis/ordering/HappensBefore.h"

namespace cudalint {
namespace {

/// A past access to a word. It has no bytes if there was none.
struct Record {
  Epoch epoch;
  uint32_t access : 20 = 0;
  /// Bit `i` is set for byte `i` of the word.
  uint32_t bytes : 4 = 0;
  DataControl control : 2 = DataControl::None;
  bool hasTaintedAddress : 1 = false;
  /// It may meet other such accesses; and it is an atomic that writes.
  bool isAtomic : 1 = false;
  bool updates : 1 = false;
  /// It is only volatile, which two stores of different values do not get away with.
  bool isVolatileStore : 1 = false;

  bool isBy(const Record& other) const {
    return epoch.thread == other.epoch.thread && epoch.block == other.epoch.block;
  }
  bool isInWarpOf(const Record& other) const {
    return epoch.thread / kLanes == other.epoch.thread / kLanes && epoch.block == other.epoch.block;
  }
};

struct History {
  /// When an atomic or a volatile store last wrote it.
  uint32_t releasedAt : 31 = 0;
  /// Several threads have stored the value that it holds, so that it matters to none which was first.
  bool isStoredByMany : 1 = false;
  /// The latest store, and the last that left another value.
  Record store;
  Record replaced;
  /// The latest load and one by another thread; then the same for atomics.
  std::array<Record, 4> visits;
};

/// Whether a thread can get from one access to the other without passing a barrier.
bool leadsFreelyTo(AccessId from, AccessId to, const KernelFacts& facts) {
  const llvm::BasicBlock* start = facts.accesses[from].instruction->getParent();
  const llvm::BasicBlock* goal = facts.accesses[to].instruction->getParent();
  if (start == goal && from < to) return true;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 16> seen;
  for (llvm::SmallVector<const llvm::BasicBlock*> pending{start}; !pending.empty();)
    for (const llvm::BasicBlock* next : llvm::successors(pending.pop_back_val()))
      if (primitiveOf(next->front()) != Primitive::Barrier && seen.insert(next).second)
        pending.push_back(next);
  return seen.contains(goal);
}

/// One warp is run ahead of the others, so the order that was seen says nothing of the program's.
void putInProgramOrder(Race& race, const KernelFacts& facts) {
  if (race.first.thread.block != race.second.thread.block || race.first.access == race.second.access) return;
  const bool leadsForth = leadsFreelyTo(race.first.access, race.second.access, facts);
  const bool leadsBack = leadsFreelyTo(race.second.access, race.first.access, facts);
  if (leadsForth == leadsBack ? race.first.access > race.second.access : leadsBack)
    std::swap(race.first, race.second);
}

class RaceDetector : public Detector {
public:
  using Detector::Detector;

  void onBlockStart(const Block&) override {
    order_.startBlock(state().plan.block.count());
    shared_.emplace_back();
  }
  void onBlockEnd(const Block& block) override { shared_[block.index] = std::vector<History>(); }
  void onGridBarrier() override { order_.syncGrid(); }
  void onOtherBlocksArrived() override { order_.syncAcrossBlocks(); }

  void onWarpSync(const WarpSyncEvent& event) override {
    if (state().program.syncPointOf(event.segment).op == Op::WarpBarrier)
      order_.syncWarp(state().block->index, state().warp->index, event.lanes | event.partners | event.missing,
                      state().warp->running());
  }

  void onBarrier(const BarrierEvent& event) override {
    llvm::SmallVector<LaneMask, 32> lanes;
    for (const Warp& warp : state().block->warps)
      lanes.push_back(warp.lanesWhere(
          [&](const Wait& wait) { return wait.reason == Wait::Reason::Barrier && wait.key == event.id; }));
    order_.syncBlock(state().block->index, lanes, event.isWholeBlock);
  }

  void onAccess(const AccessEvent& event) override {
    if (event.words.empty() || state().trace.hasForcedOrder) return;
    event_ = &event;
    const Ordering ordering = state().facts.accesses[event.id].ordering;
    const bool isVolatile = state().kernel.accesses[event.id].isVolatile;
    const bool isFlag = isVolatile && event.space == MemorySpace::Global;
    Record own{.epoch = {order_.tick(), static_cast<uint16_t>(state().block->index)},
               .access = event.id,
               .isAtomic = ordering != Ordering::Plain || isFlag,
               .updates = event.op > Op::Store,
               .isVolatileStore = isFlag && ordering == Ordering::Plain && event.op == Op::Store};
    const bool releases = event.op != Op::Load && (own.isAtomic || isVolatile);
    const Warp& warp = *state().warp;
    for (const WordAccess& word : event.words) {
      own.epoch.thread = warp.index * kLanes + word.lane;
      own.bytes = word.bytes;
      own.control = warp.controls.of(word.lane);
      own.hasTaintedAddress = hasLane(event.addresses.tainted, word.lane);
      History& history = historyOf(word);
      if (ordering == Ordering::Acquires && history.releasedAt != 0)
        order_.acquire(own.epoch, history.releasedAt, !word.isShared);
      event.op == Op::Store ? overwrite(history, own, word) : visit(history, own);
      if (releases) history.releasedAt = own.epoch.time;
    }
  }

private:
  History& historyOf(const WordAccess& word) {
    std::vector<History>& histories = word.isShared ? shared_[state().block->index] : global_;
    if (word.word >= histories.size())
      histories.resize(word.isShared ? state().block->shared.size() : word.word + size_t{1024});
    return histories[word.word];
  }

  bool isUnordered(const Record& earlier, const Record& own) {
    const HappensBefore::Order order = order_.orderOf(earlier.epoch, own.epoch);
    if (order == HappensBefore::Order::Acquired && !state().facts.hasFence && !earlier.isAtomic &&
        state().kernel.accesses[earlier.access].op == AccessOp::Store)
      reportRace(earlier, own, Race::Kind::Unfenced);
    return order == HappensBefore::Order::None;
  }

  bool conflicts(const Record& earlier, const Record& own) {
    const bool mayMeet =
        earlier.isAtomic && own.isAtomic && !(earlier.isVolatileStore && own.isVolatileStore);
    return (earlier.bytes & own.bytes) != 0 && !mayMeet && isUnordered(earlier, own);
  }

  /// A load or an atomic.
  void visit(History& history, const Record& own) {
    if ((!history.isStoredByMany || own.updates) && conflicts(history.store, own))
      reportRace(history.store, own, Race::Kind::Conflict);
    for (const Record& earlier : llvm::ArrayRef(history.visits).slice(own.updates ? 0 : 2, 2))
      if (conflicts(earlier, own)) reportRace(earlier, own, Race::Kind::Conflict);

    // Of two other threads, one in another warp is the likelier to stay unordered.
    Record& latest = history.visits[own.updates ? 2 : 0];
    Record& other = history.visits[own.updates ? 3 : 1];
    const bool keepsOther =
        latest.isBy(own) || (latest.isInWarpOf(own) && !other.isInWarpOf(own) && other.bytes != 0 &&
                             !order_.isOverFor(own.epoch.block, other.epoch));
    if (!keepsOther) other = latest;
    latest = own;
  }

  void overwrite(History& history, const Record& own, const WordAccess& word) {
    const bool meetsStore = conflicts(history.store, own);
    if (meetsStore)
      reportRace(history.store, own, word.changesValue ? Race::Kind::Conflict : Race::Kind::Repetition);
    // An equal store is harmless to the latest, but not to the one whose value that replaced.
    if (meetsStore && !word.changesValue && history.replaced.access != own.access &&
        conflicts(history.replaced, own))
      reportRace(history.replaced, own, Race::Kind::Conflict);
    if (word.changesValue) history.replaced = history.store;
    // Made-up data that happens to repeat what is there hides nothing: real data would differ.
    const bool mayChange =
        word.changesValue || (word.storesTainted && !meetsStore && !history.isStoredByMany &&
                              !state().facts.accesses[own.access].storesConstant);
    for (const Record& earlier : history.visits)
      if ((mayChange || earlier.updates) && conflicts(earlier, own))
        reportRace(earlier, own, Race::Kind::Conflict);
    history.isStoredByMany = !word.changesValue && (meetsStore || history.isStoredByMany);
    history.store = own;
  }

  MemoryEvent eventOf(const Record& record) const {
    const Epoch& epoch = record.epoch;
    return {record.access,
            state().threadOf(state().trace.blocks[epoch.block], epoch.thread / kLanes, epoch.thread % kLanes),
            record.control, record.hasTaintedAddress};
  }

  void reportRace(const Record& earlier, const Record& later, Race::Kind kind) {
    const uint64_t quality = static_cast<uint64_t>(kind) << 8 | static_cast<uint64_t>(earlier.control) << 6 |
                             static_cast<uint64_t>(later.control) << 4 |
                             (earlier.epoch.block != later.epoch.block ? 4U : 0U) |
                             (earlier.hasTaintedAddress ? 2U : 0U) | (later.hasTaintedAddress ? 1U : 0U);
    if (!isNew(uint64_t{earlier.access} << 32 | later.access, quality)) return;
    const uint64_t pointer = event_->addresses.values[later.epoch.thread % kLanes];
    Race race{kind, eventOf(earlier), eventOf(later), state().arrayOf(pointer), address::offsetOf(pointer)};
    putInProgramOrder(race, state().facts);
    if (kind == Race::Kind::Unfenced)
      race.premises = {{Premise::Kind::AssumedIntent, "it takes the atomic to be what hands the data over"}};
    report(std::move(race));
  }

  HappensBefore order_;
  /// By WordId; the shared ones by block first.
  std::vector<History> global_;
  std::vector<std::vector<History>> shared_;
  const AccessEvent* event_ = nullptr;
};

const RegisteredDetector<RaceDetector> kDetector("races");

} // namespace
} // namespace cudalint
