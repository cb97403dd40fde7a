// Keeps, for each word, the latest store and a few loads and atomics, and asks the ordering model about each
// that a new access conflicts with.
#include "analysis/detect/OrderTracker.h"
#include "analysis/detect/ProgramOrder.h"
#include "analysis/execute/Address.h"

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
  bool isStrong : 1 = false;
  bool isAsync : 1 = false;
  /// It is an atomic that writes.
  bool updates : 1 = false;
};

struct History {
  /// Several threads have stored the value that it holds, so that it matters to none which was first.
  bool isStoredByMany = false;
  /// The latest store, and the last that left another value.
  Record store;
  Record replaced;
  /// The latest load and one by another thread; then the same for atomics.
  std::array<Record, 4> visits;
};

/// A word that data picks, and that takes data too, is an entry of some table.
bool isMeantAsFlag(const AccessFacts& write) {
  const llvm::Instruction& instruction = *write.instruction;
  const unsigned value = llvm::isa<llvm::StoreInst>(instruction) ? 0 : instruction.getNumOperands() - 1;
  return !write.address.all.hasThreadData() || llvm::isa<llvm::Constant>(instruction.getOperand(value));
}

class RaceDetector : public OrderTracker {
public:
  using OrderTracker::OrderTracker;

  void onBlockStart(const Block& block) override {
    OrderTracker::onBlockStart(block);
    shared_.emplace_back();
  }

  void onBlockEnd(const Block& block) override {
    shared_[block.index] = std::vector<History>();
    for (const auto& [key, visit] : visitors_[block.index])
      if (!state().trace.hasForcedOrder && !isKnownInBlock(visit.record.epoch, block))
        reportVisitor(visit, block);
  }

  void onTurnsSkipped(const LoopPlan& loop) override {
    if (loop.facts->synchronizes || loop.facts->isPipeline)
      skips_[{state().block->index, state().warp->index}].push_back(order().tick());
  }

  void onAccess(const AccessEvent& event) override {
    if (event.words.empty() || state().trace.hasForcedOrder) return;
    event_ = &event;
    const AccessFacts& known = state().facts.accesses[event.id];
    const Warp& warp = *state().warp;
    Record own{.epoch = {order().tick(), static_cast<uint16_t>(state().block->index)},
               .access = event.id,
               .isStrong = known.strength != Strength::Plain,
               .isAsync = state().kernel.accesses[event.id].queue != AsyncQueue::None,
               .updates = event.op > Op::Store};
    const uint32_t turn = known.pipeline ? warp.laneTurns.at(*known.pipeline)[firstLane(event.lanes)] : 0;
    if (known.pipeline) turns_.emplace_back(own.epoch.time, turn);
    if (own.isAsync) issuedAt_[{event.id, own.epoch.block, warp.index, turn}] = own.epoch.time;
    const Clock released = known.releases ? order().knownTo(lanesOf(event.lanes)) : Clock();
    const bool isPlainLoad = event.op == Op::Load && !own.isStrong && !own.isAsync &&
                             (event.lanes & (warp.controls.controlled() | event.addresses.tainted)) == 0;
    for (const WordAccess& word :
         llvm::drop_begin(event.words, isPlainLoad ? visitSettled(event.words, own) : 0)) {
      word_ = &word;
      own.epoch.thread = warp.index * kLanes + word.lane;
      own.bytes = word.bytes;
      own.control = warp.controls.of(word.lane);
      own.hasTaintedAddress = hasLane(event.addresses.tainted, word.lane);
      History& history = historyOf(word);
      event.op == Op::Store ? overwrite(history, own, word) : visit(history, own);
      if (own.isStrong) useFlag(event.id, word, own.epoch, released);
      if (word.owner != own.epoch.block && !own.isAsync && !state().kernel.accesses[event.id].isImplicit)
        visitors_[word.owner][{event.id, own.epoch.block, own.epoch.warp()}] = {
            own, event.addresses.values[word.lane]};
    }
  }

private:
  /// An access to the shared memory of another block.
  struct Visit {
    Record record;
    uint64_t pointer = 0;
  };

  History& historyOf(const WordAccess& word) {
    std::vector<History>& histories = word.isShared ? shared_[word.owner] : global_;
    if (word.word >= histories.size())
      histories.resize(std::max(word.word + size_t{1},
                                word.isShared ? state().block->shared.size() : word.word + size_t{1024}));
    return histories[word.word];
  }

  /// Whether one reads a flag or a counter that the other writes, or both are atomic.
  bool mayMeet(const Record& one, const Record& other) const {
    const auto accepts = [&](AccessId reader, AccessId writer) {
      const AccessFacts& reading = state().facts.accesses[reader];
      const bool isLoad = state().kernel.accesses[reader].op == AccessOp::Load;
      if (state().facts.accesses[writer].strength == Strength::Atomic)
        return isLoad || reading.strength == Strength::Atomic;
      return reading.strength == Strength::Flag ||
             (reading.strength == Strength::Atomic && (isLoad || reading.isPolled));
    };
    return one.isStrong && other.isStrong &&
           ((state().kernel.accesses[other.access].op != AccessOp::Load &&
             accepts(one.access, other.access)) ||
            (state().kernel.accesses[one.access].op != AccessOp::Load && accepts(other.access, one.access)));
  }

  bool spanEachOther(const Record& one, const Record& other) {
    return order().distance(one.epoch, other.epoch) <=
           std::min(state().kernel.accesses[one.access].scope, state().kernel.accesses[other.access].scope);
  }

  /// The turns that were left out would have ordered them, and have moved the stages on.
  bool spansSkippedTurns(const Record& earlier, const Record& own) const {
    const auto skipsBefore = [&](Epoch epoch) {
      const auto found = skips_.find({epoch.block, epoch.warp()});
      return found == skips_.end() ? 0 : llvm::lower_bound(found->second, epoch.time) - found->second.begin();
    };
    return earlier.epoch.block == own.epoch.block && skipsBefore(earlier.epoch) != skipsBefore(own.epoch) &&
           (isInCutLoop(earlier.access, state()) || isInCutLoop(own.access, state()));
  }

  bool conflicts(const Record& earlier, const Record& own) {
    if ((earlier.bytes & own.bytes) == 0 || (!earlier.isAsync && order().isOrdered(earlier.epoch, own.epoch)))
      return false;
    return conflictsUnordered(earlier, own);
  }

  /// The words of a tile mostly ask the same, one after another.
  bool hasLanded(const Record& issue, const Record& own) {
    const std::array question{std::bit_cast<uint64_t>(issue.epoch), std::bit_cast<uint64_t>(own.epoch)};
    auto& [asked, answer] = landings_[state().kernel.accesses[issue.access].op == AccessOp::Load ? 0 : 1];
    if (std::exchange(asked, question) != question)
      answer = flights().isOrdered(issue.epoch, state().kernel.accesses[issue.access].queue, own.epoch);
    return answer;
  }

  bool conflictsUnordered(const Record& earlier, const Record& own) {
    if (mayMeet(earlier, own) && spanEachOther(earlier, own)) return false;
    const Access& access = state().kernel.accesses[earlier.access];
    if (earlier.isAsync && hasLanded(earlier, own)) return false;
    if (earlier.isStrong && access.op != AccessOp::Load && spanEachOther(earlier, own) &&
        signals().hasObserved(locationOf(*word_), earlier.epoch, own.epoch))
      return false;
    return skips_.empty() || !spansSkippedTurns(earlier, own);
  }

  /// A load or an atomic.
  void visit(History& history, const Record& own) {
    if ((!history.isStoredByMany || own.updates || history.store.isAsync) && conflicts(history.store, own))
      reportRace(history.store, own);
    for (const Record& earlier :
         llvm::ArrayRef(history.visits).slice(own.updates ? 0 : 2, own.updates ? 4 : 2))
      if (conflicts(earlier, own)) reportRace(earlier, own);

    remember(history, own, own.epoch.thread);
  }

  /// Loads of the block's shared words that were stored before its last barrier cannot race, and need only be
  /// kept. Returns how many of the first are such.
  size_t visitSettled(llvm::ArrayRef<WordAccess> words, Record own) {
    constexpr uint8_t kAllBytes = 0xf;
    std::vector<History>& histories = shared_[own.epoch.block];
    const uint32_t metAt = order().metAt(own.epoch.block);
    const unsigned firstThread = state().warp->index * kLanes;
    own.bytes = kAllBytes;
    for (size_t index = 0; index < words.size(); ++index) {
      const WordAccess& word = words[index];
      if (!word.isShared || word.owner != own.epoch.block || word.bytes != kAllBytes ||
          word.word >= histories.size())
        return index;
      // Of the lanes that share a word, the first and the last two leave all that the history keeps.
      if (index > 0 && index + 2 < words.size() && words[index - 1].word == word.word &&
          words[index + 1].word == word.word && words[index + 2].word == word.word)
        continue;
      History& history = histories[word.word];
      const Record& store = history.store;
      if (store.isAsync || store.epoch.block != own.epoch.block || store.epoch.time >= metAt ||
          history.visits[2].bytes != 0)
        return index;
      remember(history, own, firstThread + word.lane);
    }
    return words.size();
  }

  /// The thread comes apart from the record, which then need not be rebuilt in memory for each lane.
  void remember(History& history, const Record& own, unsigned thread) {
    // Of two other threads, one in another warp is the likelier to stay unordered.
    Record& latest = history.visits[own.updates ? 2 : 0];
    Record& other = history.visits[own.updates ? 3 : 1];
    const auto isInOwnWarp = [&](const Record& record) {
      return record.epoch.block == own.epoch.block && record.epoch.warp() == thread / kLanes;
    };
    const bool keepsOther =
        isInOwnWarp(latest) && ((latest.epoch.thread == thread && (own.isAsync || !latest.isAsync)) ||
                                (!latest.isAsync && !isInOwnWarp(other) && other.bytes != 0 &&
                                 !order().isOverFor(own.epoch.block, other.epoch)));
    if (!keepsOther) other = latest;
    latest = own;
    latest.epoch.thread = thread;
  }

  void overwrite(History& history, const Record& own, const WordAccess& word) {
    const bool meetsStore = conflicts(history.store, own);
    if (meetsStore) reportRace(history.store, own, !word.changesValue);
    // An equal store is harmless to the latest, but not to the one whose value that replaced.
    if (meetsStore && !word.changesValue && history.replaced.access != own.access &&
        conflicts(history.replaced, own))
      reportRace(history.replaced, own);
    if (word.changesValue) history.replaced = history.store;
    // Made-up data that happens to repeat what is there hides nothing: real data would differ.
    const bool mayChange =
        word.changesValue || (word.storesTainted && !meetsStore && !history.isStoredByMany &&
                              !state().facts.accesses[own.access].storesConstant);
    for (const Record& earlier : history.visits)
      if ((mayChange || earlier.updates) && conflicts(earlier, own)) reportRace(earlier, own);
    history.isStoredByMany = !word.changesValue && (meetsStore || history.isStoredByMany);
    history.store = own;
  }

  MemoryEvent eventOf(const Record& record) const {
    const Epoch& epoch = record.epoch;
    MemoryEvent event{record.access,
                      state().threadOf(state().trace.blocks[epoch.block], epoch.warp(), epoch.lane()),
                      record.control, record.hasTaintedAddress};
    if (state().facts.accesses[record.access].pipeline)
      event.turn = llvm::lower_bound(turns_, std::pair{epoch.time, 0U})->second;
    return event;
  }

  std::pair<Race::Kind, std::optional<AccessId>> classify(const Record& earlier, const Record& later) {
    const std::optional<Signals::Signal> signal = earlier.isAsync || !state().facts.pollsMemory
                                                      ? std::nullopt
                                                      : signals().between(earlier.epoch, later.epoch);
    if (!earlier.isAsync && order().orderOf(earlier.epoch, later.epoch) == HappensBefore::Order::Observed)
      return {Race::Kind::Unacquired, signal ? signal->readSite : signals().lastReadSiteBefore(later.epoch)};
    if (mayMeet(earlier, later)) return {Race::Kind::NarrowScope, {}};
    if (signal && isMeantAsFlag(state().facts.accesses[signal->writeSite]))
      return {Race::Kind::Unreleased, signal->writeSite};
    return {Race::Kind::Conflict, {}};
  }

  void reportRace(const Record& earlier, const Record& later, bool repeatsValue = false) {
    const uint64_t place = uint64_t{earlier.access} << 32 | later.access;
    const uint64_t quality = static_cast<uint64_t>(earlier.control) << 6 |
                             static_cast<uint64_t>(later.control) << 4 |
                             (earlier.epoch.block != later.epoch.block ? 4U : 0U) |
                             (earlier.hasTaintedAddress ? 2U : 0U) | (later.hasTaintedAddress ? 1U : 0U);
    // The search for a flag is slow, and a few of each pair's many races show all that it can.
    constexpr unsigned kMostClassified = 256;
    if (!repeatsValue && state().facts.pollsMemory && ++classified_[{place, quality}] > kMostClassified)
      return;
    const auto [kind, flag] = repeatsValue ? std::pair{Race::Kind::Repetition, std::optional<AccessId>()}
                                           : classify(earlier, later);
    if (!isNew(place, static_cast<uint64_t>(kind) << 8 | quality)) return;
    const uint64_t pointer = event_->addresses.values[later.epoch.lane()];
    Race race{.kind = kind,
              .first = eventOf(earlier),
              .second = eventOf(later),
              .array = state().arrayOf(pointer),
              .offset = address::offsetOf(pointer),
              .flag = flag};
    const bool isSwapped = !race.lacksFence() && putInProgramOrder(race, state().facts, state().kernel);
    if (const Record& issue = isSwapped ? later : earlier; issue.isAsync)
      race.flight = flightOf(issue, race.first.turn.value_or(0), isSwapped ? earlier : later);
    if (race.lacksFence())
      race.premises = {{Premise::Kind::AssumedIntent, "it takes the flag to be what hands the data over"}};
    report(std::move(race));
  }

  /// How far the issuer has got is an accident of the run. If the user has issued such an access itself, what
  /// it has done about its own says what the program does.
  FlightState flightOf(const Record& issue, uint32_t turn, const Record& use) const {
    const AsyncQueue queue = state().kernel.accesses[issue.access].queue;
    const auto own = issuedAt_.find({issue.access, use.epoch.block, use.epoch.warp(), turn});
    const bool asksOwn = queue == AsyncQueue::Copy && own != issuedAt_.end() && own->second < use.epoch.time;
    return flights().stateOf(asksOwn ? Epoch{own->second, use.epoch.block, use.epoch.thread} : issue.epoch,
                             queue, use.epoch.time);
  }

  /// A block lasts as long as its last thread.
  bool isKnownInBlock(Epoch event, const Block& block) {
    return llvm::any_of(llvm::seq(state().plan.block.count()), [&](uint64_t thread) {
      return order().isOrdered(
          event, {UINT32_MAX, static_cast<uint16_t>(block.index), static_cast<uint16_t>(thread)});
    });
  }

  void reportVisitor(const Visit& visit, const Block& block) {
    if (!isNew(visit.record.access, UINT16_MAX)) return;
    report(Race{Race::Kind::OutlivesBlock,
                eventOf(visit.record),
                {visit.record.access, state().threadOf(block.place, 0, 0)},
                state().arrayOf(visit.pointer),
                address::offsetOf(visit.pointer)});
  }

  /// By WordId; the shared ones by block first.
  std::vector<History> global_;
  std::vector<std::vector<History>> shared_;
  /// By the block that is visited; then by access, block and warp.
  std::map<unsigned, std::map<std::array<unsigned, 3>, Visit>> visitors_;
  /// When each warp, by block and index, skipped turns of a loop that synchronises.
  llvm::DenseMap<std::pair<unsigned, unsigned>, std::vector<uint32_t>> skips_;
  /// The time and the turn of each access in a pipeline.
  std::vector<std::pair<uint32_t, uint32_t>> turns_;
  /// By access, block, warp and turn: when an asynchronous access was last issued.
  llvm::DenseMap<std::tuple<unsigned, unsigned, unsigned, unsigned>, uint32_t> issuedAt_;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, unsigned> classified_;
  /// The latest question about an asynchronous read and about a write, each with its answer.
  std::array<std::pair<std::array<uint64_t, 2>, bool>, 2> landings_{};
  const AccessEvent* event_ = nullptr;
  const WordAccess* word_ = nullptr;
};

const RegisteredDetector<RaceDetector> kDetector("races");

} // namespace
} // namespace cudalint
