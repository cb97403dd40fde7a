#include "analysis/execute/Memory.h"

#include "analysis/execute/Address.h"
#include "analysis/execute/Arithmetic.h"
#include "analysis/execute/LocalArrays.h"

namespace cudalint {
namespace {

constexpr size_t kMostArrays = 4096;
/// More than any block has; a larger array is kept sparse.
constexpr int64_t kLargestDenseArray = 256 << 10;

uint64_t lowBytes(uint64_t value, unsigned bytes) { return value & ~uint64_t{0} >> (64 - 8 * bytes); }

} // namespace

Memory::Memory(RunState& state) : state_(state), arrays_(state.plan.arrays.size()) {
  for (const auto [index, storage] : llvm::enumerate(state.program.storage)) {
    ArrayState& array = arrays_[index + 1];
    array = {.isTracked = storage.contents.empty() && storage.array.space != MemorySpace::Constant,
             .storage = &storage};
    const std::optional<int64_t>& bytes = state.plan.arrays[index + 1].bytes;
    if (storage.array.space == MemorySpace::Shared && bytes >= 0 && bytes <= kLargestDenseArray)
      array.firstWord = std::exchange(sharedWords_, sharedWords_ + llvm::divideCeil(*bytes, kWordBytes));
  }
  for (const auto [index, slot] : llvm::enumerate(state.facts.lowered.slots))
    if (slot.kind == Slot::Kind::Pointer && state.facts.writtenSlots.hasSlot(index))
      arrays_[state.arrayOf(state.plan.arguments[index].value)].isTracked = true;
}

void Memory::access(const Step& step, LaneMask lanes) {
  const Register& addresses = state_[step.in[0]];
  const unsigned array = state_.arrayOf(addresses.values[firstLane(lanes)]);
  const MemorySpace space = state_.trace.arrays[array].space;
  state_.trace.reachedAccesses[step.id] = true;
  if (!state_.trace.hasForcedOrder) state_.trace.orderedAccesses[step.id] = true;
  state_.trace.lastArrays[step.id] = array;
  useOperands(step, lanes, space);
  if (const Step* span = std::exchange(span_, nullptr))
    return forEachLane(lanes, [&](unsigned lane) { accessSpan(step, *span, lane); });
  const llvm::ArrayRef<Piece> pieces = state_.program.piecesOf(step);
  if (step.op != Op::Store)
    for (const Piece& piece : pieces)
      state_[piece.id].setMarks(lanes, addresses.tainted);

  words_.clear();
  const LaneMask outside =
      loadWrittenWords(step, lanes) || accessAtOnce(step, lanes) ? 0 : accessEachLane(step, lanes);
  const std::map<AccessId, uint64_t>& chosen = state_.plan.steering.loads;
  if (const auto given = chosen.find(step.id); given != chosen.end()) {
    state_[pieces[0].id].tainted |= lanes;
    fillLanes(state_[pieces[0].id], lanes, [&](unsigned) { return given->second; });
  }
  state_.announce(&Observer::onAccess,
                  AccessEvent{step.id, step.op, lanes, addresses, array, space, outside, words_});
}

void Memory::useOperands(const Step& step, LaneMask lanes, MemorySpace space) const {
  const SiteId site = SiteId::access(step.id);
  state_.use(state_[step.in[0]], lanes, site);
  if (space != MemorySpace::Global || step.op == Op::Load) return;
  if (step.op != Op::Store) return state_.use(state_[step.in[2]], lanes, site);
  for (const Piece& piece : state_.program.piecesOf(step))
    state_.use(state_[piece.id], lanes, site);
}

/// The two commonest kinds of access need no lane looked at by itself: one element of a local array, and a
/// load from a buffer that nothing writes.
bool Memory::accessAtOnce(const Step& step, LaneMask lanes) {
  const unsigned index = state_.trace.lastArrays[step.id];
  const Array& array = state_.trace.arrays[index];
  const llvm::ArrayRef<Piece> pieces = state_.program.piecesOf(step);
  const bool isLocal = array.space == MemorySpace::Local;
  if (index == 0 ||
      (!isLocal &&
       (step.op != Op::Load || arrays_[index].isTracked || arrays_[index].storage || state_.plan.isExact() ||
        state_.facts.accesses[step.id].strength > Strength::Volatile ||
        llvm::any_of(pieces, [](const Piece& each) { return each.kind == ScalarKind::Pointer; }))))
    return false;
  const Register& addresses = state_[step.in[0]];
  const auto [lowest, highest] = extremesOf(addresses, lanes);
  const int64_t end = address::offsetOf(highest) + state_.kernel.accesses[step.id].bytes;
  if (address::arrayOf(lowest) != address::arrayOf(highest) ||
      (array.bytes && (address::offsetOf(lowest) < 0 || end > *array.bytes)))
    return false;
  if (isLocal) {
    if (lowest != highest || arrays_[index].storage->granules == 0) return false;
    accessLocalArray(state_, step, *arrays_[index].storage, address::offsetOf(lowest), lanes);
    return true;
  }
  for (const Piece& piece : pieces) {
    state_[piece.id].tainted |= lanes;
    makeUpValues(addresses, piece, state_.plan.seed, lanes, state_[piece.id]);
  }
  return true;
}

/// The inner loop of every tiled kernel: whole words of one shared array, all of them written and sound.
bool Memory::loadWrittenWords(const Step& step, LaneMask lanes) {
  constexpr uint8_t kAllBytes = 0xf;
  const unsigned index = state_.trace.lastArrays[step.id];
  const llvm::ArrayRef<Piece> pieces = state_.program.piecesOf(step);
  const auto isWord = [](const Piece& piece) {
    return piece.bits == 8 * kWordBytes && piece.offset % kWordBytes == 0;
  };
  if (step.op != Op::Load || arrays_[index].firstWord == kNone || !llvm::all_of(pieces, isWord)) return false;
  const Register& addresses = state_[step.in[0]];
  const uint64_t start = address::startOf(index);
  const int64_t room = *state_.trace.arrays[index].bytes - state_.kernel.accesses[step.id].bytes;
  if (room < 0) return false;

  WordStore& store = state_.block->shared;
  const WordAccess pattern{
      .bytes = kAllBytes, .isShared = true, .owner = static_cast<uint16_t>(state_.block->index)};
  words_.assign(std::popcount(lanes) * pieces.size(), pattern);
  WordAccess* next = words_.data();
  for (LaneMask rest = lanes; rest != 0; rest &= rest - 1) {
    const unsigned lane = firstLane(rest);
    const uint64_t offset = addresses.values[lane] - start;
    bool isPlain = offset <= static_cast<uint64_t>(room) && offset % kWordBytes == 0;
    for (const Piece& piece : pieces) {
      next->word = arrays_[index].firstWord + static_cast<WordId>(offset + piece.offset) / kWordBytes;
      next->lane = static_cast<uint8_t>(lane);
      isPlain = isPlain && store[next->word].written == kAllBytes && store[next->word].poison == 0;
      ++next;
    }
    if (!isPlain) {
      words_.clear();
      return false;
    }
  }
  const bool isClobbered = state_.block->clobbered.contains(index);
  for (const auto [first, piece] : llvm::enumerate(pieces)) {
    Register& value = state_[piece.id];
    LaneMask tainted = isClobbered ? lanes : 0;
    for (size_t each = first; each < words_.size(); each += pieces.size()) {
      const Word& word = store[words_[each].word];
      value.values[words_[each].lane] = word.value;
      tainted |= static_cast<LaneMask>(word.tainted != 0) << words_[each].lane;
    }
    value.tainted |= tainted;
  }
  return true;
}

Memory::LaneAccess Memory::laneAccessOf(const Step& step, unsigned lane) {
  const Register& addresses = state_[step.in[0]];
  const Place place =
      windows_.empty() ? Place{state_.block, addresses.values[lane]} : placeOf(addresses.values[lane]);
  const unsigned array = state_.arrayOf(place.pointer);
  return {step,
          lane,
          place.pointer,
          array,
          state_.trace.arrays[array].space == MemorySpace::Shared,
          hasLane(addresses.tainted, lane),
          place.owner};
}

/// Returns the lanes that lie outside their array.
LaneMask Memory::accessEachLane(const Step& step, LaneMask lanes) {
  LaneMask outside = 0;
  unwrittenLanes_ = 0;
  forEachLane(lanes, [&](unsigned lane) {
    const LaneAccess access = laneAccessOf(step, lane);
    const unsigned array = access.array;
    const MemorySpace space = state_.trace.arrays[array].space;
    const bool isIn = isInside(access);
    outside |= isIn || array == 0 ? 0 : laneBit(lane);
    const bool isValid = isIn && (space != MemorySpace::Local || arrays_[array].storage->granules != 0);
    if (isValid && space == MemorySpace::Local)
      accessLocalArray(state_, step, *arrays_[array].storage, address::offsetOf(access.pointer),
                       laneBit(lane));
    else if (isValid && step.op > Op::Store)
      update(access);
    else if (step.op != Op::Store)
      loadPieces(access, isValid);
    else if (isValid && space != MemorySpace::Constant)
      storePieces(access);
  });
  if (unwrittenLanes_ != 0) poisonUnwritten(step);
  return outside;
}

bool Memory::isInside(const LaneAccess& access, uint64_t furtherBytes) const {
  const Array& array = state_.trace.arrays[access.array];
  const int64_t offset = address::offsetOf(access.pointer);
  // A buffer whose size is not visible may be a part of a larger one.
  const bool isBefore = offset < 0 && (array.bytes || array.isDynamicShared);
  return access.array != 0 && !isBefore &&
         (!array.bytes ||
          offset + static_cast<int64_t>(furtherBytes) + state_.kernel.accesses[access.step.id].bytes <=
              *array.bytes);
}

void Memory::poisonUnwritten(const Step& step) {
  Poison unwritten = Poison::at(Poison::Kind::UnwrittenRead, step.id, *state_.block, *state_.warp);
  unwritten.lanes = unwrittenLanes_;
  unwritten.details = state_[step.in[0]].values;
  const llvm::ArrayRef<Piece> pieces = state_.program.piecesOf(step);
  state_.addPoison(unwritten, state_[pieces.front().id]);
  for (const Piece& piece : pieces.drop_front())
    state_[piece.id].setMarks(unwrittenLanes_, kAllLanes, kAllLanes, state_[pieces.front().id].poison);
}

void Memory::loadPieces(const LaneAccess& access, bool isValid) {
  const LaneMask bit = laneBit(access.lane);
  for (const Piece& piece : state_.program.piecesOf(access.step)) {
    Register& value = state_[piece.id];
    const Datum datum =
        isValid ? load(access, piece)
                : Datum{madeUpValue(stablePlaceOf(access.pointer), piece, state_.plan.seed), true};
    value.values[access.lane] = datum.value & llvm::maskTrailingOnes<uint64_t>(piece.bits);
    if (datum.isTainted) value.tainted |= bit;
    if (datum.poison != 0) value.setMarks(bit, value.tainted, bit, datum.poison);
    // The later pieces of a struct may be its padding.
    if (datum.isUnwritten && piece.offset == 0) unwrittenLanes_ |= bit;
  }
}

void Memory::storePieces(const LaneAccess& access) {
  const Warp& warp = *state_.warp;
  // An update initialises nothing, wherever it lands.
  if (access.hasTaintedAddress && !state_.kernel.accesses[access.step.id].isUpdate)
    clobber(state_.arrayOf(state_[access.step.in[0]].values[access.lane]), laneBit(access.lane));
  const PoisonId ofChoice = hasLane(warp.poisonedChoice.lanes, access.lane) ? warp.poisonedChoice.poison : 0;
  for (const Piece& piece : state_.program.piecesOf(access.step)) {
    const Register& value = state_[piece.id];
    store(access, piece,
          {value.values[access.lane],
           access.hasTaintedAddress || hasLane(value.tainted | warp.controls.controlled(), access.lane),
           hasLane(value.poisoned, access.lane) ? value.poison : ofChoice});
  }
}

/// Calls `visit(word, its record, shift within it in bits, bytes done so far, bytes in this word)`.
template <typename Visit>
void Memory::forEachWord(const LaneAccess& access, const Piece& piece, Visit visit) {
  WordStore& words = access.isShared ? access.owner->shared : global_;
  const WordId firstWord = arrays_[access.array].firstWord;
  for (unsigned done = 0; done < piece.bytes();) {
    const uint64_t pointer = access.pointer + piece.offset + done;
    const unsigned first = pointer % kWordBytes;
    const unsigned count = std::min(piece.bytes() - done, kWordBytes - first);
    WordAccess touched{.word = firstWord == kNone
                                   ? words.idOf(pointer)
                                   : firstWord + static_cast<WordId>(address::offsetOf(pointer)) / kWordBytes,
                       .lane = static_cast<uint8_t>(access.lane),
                       .bytes = static_cast<uint8_t>(((1U << count) - 1) << first),
                       .isShared = access.isShared,
                       .owner = static_cast<uint16_t>(access.owner->index)};
    visit(words[touched.word], touched, 8 * first, done, count);
    done += count;
  }
}

Memory::Datum Memory::loadUnwritten(const LaneAccess& access, const Piece& piece) {
  const uint64_t pointer = access.pointer + piece.offset;
  const Storage* storage = arrays_[access.array].storage;
  if (storage && !storage->contents.empty()) {
    Datum datum{.isTainted = storage->array.isHostWritable};
    std::memcpy(&datum.value, &storage->contents[address::offsetOf(pointer)], piece.bytes());
    return datum;
  }
  // Counters and locks start at zero.
  if (state_.facts.accesses[access.step.id].isPolled || access.step.op != Op::Load) return {0, true};
  if (piece.kind != ScalarKind::Pointer || arrays_.size() >= kMostArrays)
    return {madeUpValue(stablePlaceOf(pointer), piece, state_.plan.seed), true};

  // A pointer that the whole warp loads leads to an array like any other; one per lane is a gather.
  const auto [pointee, isFirst] = pointees_.try_emplace(pointer, arrays_.size());
  if (isFirst) {
    arrays_.push_back({.isTracked = true});
    state_.trace.arrays.emplace_back();
  }
  return {address::startOf(pointee->second), state_.kernel.accesses[access.step.id].threadAxes != 0};
}

Memory::Datum Memory::load(const LaneAccess& access, const Piece& piece) {
  if (!arrays_[access.array].isTracked) return loadUnwritten(access, piece);
  Datum datum;
  bool isWritten = false;
  forEachWord(
      access, piece,
      [&](const Word& word, const WordAccess& touched, unsigned shift, unsigned done, unsigned count) {
        words_.push_back(touched);
        isWritten |= (word.written & touched.bytes) != 0;
        datum.value |= lowBytes(word.value >> shift, count) << 8 * done;
        datum.isTainted |= ((word.tainted | ~word.written) & touched.bytes) != 0;
        datum.poison = std::max(datum.poison, word.poison);
      });
  const bool isClobbered =
      access.isShared ? access.owner->clobbered.contains(access.array) : arrays_[access.array].isClobbered;
  if (!isWritten) datum = loadUnwritten(access, piece);
  datum.isUnwritten = !isWritten && access.isShared && !isClobbered && !access.hasTaintedAddress;
  datum.isTainted |= isClobbered;
  if (isClobbered) datum.poison = 0;
  return datum;
}

void Memory::store(const LaneAccess& access, const Piece& piece, const Datum& datum) {
  arrays_[access.array].isTracked = true;
  const bool canBeAwaited = state_.facts.accesses[access.step.id].strength != Strength::Plain;
  forEachWord(
      access, piece, [&](Word& word, WordAccess touched, unsigned shift, unsigned done, unsigned count) {
        const auto value = static_cast<uint32_t>((word.value & ~(lowBytes(~uint64_t{0}, count) << shift)) |
                                                 lowBytes(datum.value >> 8 * done, count) << shift);
        touched.changesValue = value != word.value || (word.written & touched.bytes) != touched.bytes;
        touched.storesTainted = datum.isTainted;
        // An atomic's words are those of its load.
        if (access.step.op == Op::Store) words_.push_back(touched);
        if (canBeAwaited && touched.changesValue) ++state_.memoryVersion;
        word = {value, static_cast<uint8_t>(word.written | touched.bytes),
                static_cast<uint8_t>(datum.isTainted ? word.tainted | touched.bytes
                                                     : word.tainted & ~touched.bytes),
                datum.poison};
      });
}

// What an atomic returns depends on the order of threads, which makes it data.
void Memory::update(const LaneAccess& access) {
  const Step& step = access.step;
  const llvm::ArrayRef<Piece> pieces = state_.program.piecesOf(step);
  arrays_[access.array].isTracked = true;
  Datum old = load(access, pieces[0]);
  if (old.isUnwritten) {
    Poison unwritten = Poison::at(Poison::Kind::UnwrittenRead, step.id, *state_.block, *state_.warp);
    unwritten.lanes = laneBit(access.lane);
    unwritten.details[access.lane] = access.pointer;
    state_.addPoison(unwritten, state_[pieces[0].id]);
    old.poison = state_[pieces[0].id].poison;
  }
  const uint64_t operand = state_[step.in[2]].values[access.lane];
  const bool succeeds = step.op == Op::Atomic || old.value == state_[step.in[1]].values[access.lane];
  const uint64_t value =
      step.op == Op::Atomic ? applyAtomic(step.variant, pieces[0].bits, old.value, operand) : operand;
  const bool replaces = step.op == Op::Atomic && step.variant == llvm::AtomicRMWInst::Xchg;
  store(access, pieces[0], {succeeds ? value : old.value, true, replaces ? PoisonId{0} : old.poison});
  for (const auto [index, piece] : llvm::enumerate(pieces)) {
    state_[piece.id].values[access.lane] = index == 0 ? old.value : succeeds ? 1 : 0;
    state_[piece.id].tainted |= laneBit(access.lane);
  }
}

void Memory::clobber(unsigned array, LaneMask lanes) {
  if (array == 0) return;
  const MemorySpace space = state_.trace.arrays[array].space;
  if (arrays_[array].behindWindow != 0)
    placeOf(address::startOf(array)).owner->clobbered.insert(arrays_[array].behindWindow);
  else if (space == MemorySpace::Shared)
    state_.block->clobbered.insert(array);
  else if (space == MemorySpace::Local)
    clobberLocalArray(*state_.warp, *arrays_[array].storage, lanes);
  else
    arrays_[array].isClobbered = true;
}

void Memory::clobberGlobalMemory() {
  for (ArrayState& array : arrays_)
    array.isClobbered = true;
}

void Memory::clobberSharedMemory() {
  for (const auto [index, storage] : llvm::enumerate(state_.program.storage))
    if (storage.array.space == MemorySpace::Shared) state_.block->clobbered.insert(index + 1);
}

// Bulk copies

std::optional<uint64_t> bytesOfCopy(const Register& given, unsigned lane, unsigned bits) {
  const uint64_t bytes = given.values[lane] - (bits == 64 ? kTensorMapMark : 0);
  return hasLane(given.tainted, lane) || bytes > UINT32_MAX ? std::nullopt : std::optional(bytes);
}

void Memory::accessSpan(const Step& step, const Step& span, unsigned lane) {
  const LaneAccess access = laneAccessOf(step, lane);
  const Register& addresses = state_[step.in[0]];
  const unsigned least = state_.kernel.accesses[step.id].bytes;
  const std::optional<uint64_t> known = bytesOfCopy(state_[span.in[0]], lane, span.bits);
  if (known == 0) return;
  if (!known) {
    state_.giveUp(GapKind::UnknownLength,
                  "the length of a bulk copy is not known, so only its start is checked",
                  SiteId::access(step.id));
    if (step.op == Op::Store) clobber(state_.arrayOf(addresses.values[lane]), laneBit(lane));
  }
  const uint64_t further = std::max<uint64_t>(known.value_or(0), least) - least;
  const bool isIn = isInside(access, further);
  const uint64_t bytes = isIn && (step.op == Op::Store || arrays_[access.array].isTracked)
                             ? std::min<uint64_t>(further + least, kLargestDenseArray)
                             : 0;
  state_.trace.steps += bytes / kWordBytes / kLanes;
  words_.clear();
  const Piece word{.bits = 8 * kWordBytes};
  for (LaneAccess part = access; part.pointer < access.pointer + bytes; part.pointer += kWordBytes)
    if (step.op == Op::Store)
      store(part, word, {madeUpValue(part.pointer + state_.trace.steps, word, state_.plan.seed), true});
    else
      load(part, word);
  state_.announce(&Observer::onAccess,
                  AccessEvent{step.id, step.op, laneBit(lane), addresses, access.array,
                              state_.trace.arrays[access.array].space,
                              isIn || access.array == 0 ? 0 : laneBit(lane), words_, further});
}

// The shared memory of other blocks

unsigned Memory::windowOn(unsigned array, uint64_t rank) {
  if (arrays_[array].behindWindow != 0) array = arrays_[array].behindWindow;
  if (state_.trace.arrays[array].space != MemorySpace::Shared) return array;
  if (const auto known = windows_.find({array, rank}); known != windows_.end()) return known->second;
  if (arrays_.size() >= address::kMostSharedArrays) {
    state_.forceOrder("it uses more arrays of other blocks than can be tracked", {});
    return array;
  }
  arrays_.push_back({.isTracked = true, .behindWindow = array, .rank = rank});
  state_.trace.arrays.push_back(Array(state_.trace.arrays[array]));
  return windows_[{array, rank}] = arrays_.size() - 1;
}

void Memory::mapShared(const Step& step, LaneMask lanes) {
  const Register& pointers = state_[step.in[0]];
  const Register& ranks = state_[step.in[1]];
  const uint64_t blocks = state_.plan.cluster.count();
  state_[step.out].setMarks(lanes, pointers.tainted | ranks.tainted, pointers.poisoned, pointers.poison);
  fillLanes(state_[step.out], lanes, [&](unsigned lane) {
    const uint64_t rank =
        hasLane(ranks.tainted, lane) ? ranks.values[lane] % blocks : std::min(ranks.values[lane], blocks);
    return address::startOf(windowOn(state_.arrayOf(pointers.values[lane]), rank)) +
           address::offsetOf(pointers.values[lane]);
  });
}

Memory::Place Memory::placeOf(uint64_t pointer) {
  const ArrayState& array = arrays_[state_.arrayOf(pointer)];
  if (array.behindWindow == 0) return {state_.block, pointer};
  Place place{state_.block, address::startOf(array.behindWindow) + address::offsetOf(pointer)};
  if (array.rank < state_.plan.cluster.count())
    place.owner = &state_.cluster().begin()[static_cast<ptrdiff_t>(array.rank)];
  else
    state_.forceOrder("it names a block that its cluster does not have", {});
  return place;
}

uint64_t Memory::stablePlaceOf(uint64_t pointer) const {
  const std::vector<StableLayout>& layouts = state_.plan.layouts;
  if (layouts.empty()) return pointer;
  const uint64_t array = address::arrayOf(pointer);
  // Those that loaded pointers lead to have only the order in which they were met.
  const StableLayout layout =
      array < layouts.size() ? layouts[array] : StableLayout{address::startOf(array - layouts.size())};
  const int64_t offset = address::offsetOf(pointer);
  return layout.start + offset / layout.elementBytes * layout.stride + offset % layout.elementBytes;
}

uint64_t Memory::digest() const {
  uint64_t sum = 0;
  global_.forEach([&](uint64_t pointer, const Word& word) {
    if (word.written != 0) sum += mix(pointer, uint64_t{word.value} << 8 | word.written);
  });
  return sum;
}

} // namespace cudalint
