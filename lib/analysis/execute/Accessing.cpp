#include "analysis/execute/Address.h"
#include "analysis/execute/Arithmetic.h"
#include "analysis/execute/Machine.h"

namespace cudalint {
namespace {

constexpr size_t kMostArrays = 4096;

/// Calls `visit(pointer, mask of bytes in its word, bytes done so far, bytes in this word)` for each word.
template <typename Visit>
void forEachWord(uint64_t pointer, unsigned bytes, Visit visit) {
  for (unsigned done = 0; done < bytes;) {
    const unsigned first = (pointer + done) % kWordBytes;
    const unsigned count = std::min(bytes - done, kWordBytes - first);
    visit(pointer + done, static_cast<uint8_t>(((1U << count) - 1) << first), done, count);
    done += count;
  }
}

uint64_t lowBytes(uint64_t value, unsigned bytes) {
  return value & llvm::maskTrailingOnes<uint64_t>(8 * bytes);
}

} // namespace

void Machine::access(const Step& step, LaneMask lanes) {
  Machine& registers = *this;
  const Access& described = kernel_.accesses[step.id];
  const Register& addresses = registers[step.in[0]];
  use(addresses, lanes, described.site);
  result_.reachedAccesses[step.id] = true;
  const uint64_t firstArray = address::arrayOf(addresses.values[firstLane(lanes)]);
  const MemorySpace space =
      firstArray < arrays_.size() ? result_.arrays[firstArray].space : MemorySpace::Global;
  lastArrays_[step.id] = firstArray < arrays_.size() ? firstArray : 0;
  if (meter_) meter_->countRequest(step.id, lastArrays_[step.id], space, addresses, lanes, *warp_);
  if (space == MemorySpace::Global) noteFootprint(step, lanes);
  if (space == MemorySpace::Global && step.op == Op::Store)
    for (const Piece& piece : program_.piecesOf(step))
      use(registers[piece.id], lanes, described.site);
  if (space == MemorySpace::Global && step.op > Op::Store) use(registers[step.in[2]], lanes, described.site);
  if (step.op != Op::Store)
    for (const Piece& piece : program_.piecesOf(step))
      registers[piece.id].setMarks(lanes, addresses.madeUp);

  if (accessAtOnce(step, lanes)) return;

  unwrittenLanes_ = 0;
  LaneAccess each{.step = step};
  each.stamp = {.time = ++now_,
                .access = step.id,
                .block = static_cast<uint16_t>(block_->index),
                .isAtomic = facts_.accesses[step.id].ordering != Ordering::Plain ||
                            (described.isVolatile && space == MemorySpace::Global),
                .updates = step.op > Op::Store};
  forEachLane(lanes, [&](unsigned lane) {
    each.lane = lane;
    each.pointer = addresses.values[lane];
    each.stamp.thread = warp_->index * kLanes + lane;
    each.stamp.control = warp_->controls.of(lane);
    each.stamp.hasDataAddress = hasLane(addresses.madeUp, lane);
    accessLane(each);
  });

  if (unwrittenLanes_ == 0) return;
  Suspicion unwritten = suspicionHere(Suspicion::Kind::UnwrittenRead, step.id);
  unwritten.lanes = unwrittenLanes_;
  unwritten.details = addresses.values;
  suspect(registers[program_.piecesOf(step).front().id], unwritten);
  for (const Piece& piece : program_.piecesOf(step).drop_front())
    registers[piece.id].setMarks(unwrittenLanes_, kAllLanes, kAllLanes,
                                 registers[program_.piecesOf(step).front().id].suspicion);
}

/// The two commonest kinds of access need no lane looked at by itself: one element of a local array, and a
/// load from a buffer that nothing writes.
bool Machine::accessAtOnce(const Step& step, LaneMask lanes) {
  const Register& addresses = (*this)[step.in[0]];
  uint64_t lowest = UINT64_MAX;
  uint64_t highest = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    lowest = std::min(lowest, hasLane(lanes, lane) ? addresses.values[lane] : UINT64_MAX);
    highest = std::max(highest, hasLane(lanes, lane) ? addresses.values[lane] : 0);
  }
  const unsigned index = lastArrays_[step.id];
  const Array& array = result_.arrays[index];
  const int64_t end = address::offsetOf(highest) + kernel_.accesses[step.id].bytes;
  if (index == 0 || address::arrayOf(lowest) != address::arrayOf(highest) ||
      (array.bytes && (address::offsetOf(lowest) < 0 || end > *array.bytes)))
    return false;
  if (array.space == MemorySpace::Local) {
    if (lowest != highest || arrays_[index].storage->granules == 0) return false;
    accessLocal(step, index, address::offsetOf(lowest), lanes);
    return true;
  }
  const llvm::ArrayRef<Piece> pieces = program_.piecesOf(step);
  if (step.op != Op::Load || arrays_[index].isShadowed || arrays_[index].storage ||
      facts_.accesses[step.id].ordering != Ordering::Plain ||
      llvm::any_of(pieces, [](const Piece& piece) { return piece.kind == ScalarKind::Pointer; }))
    return false;
  for (const Piece& piece : pieces) {
    Register& value = (*this)[piece.id];
    value.madeUp |= lanes;
    fillLanes(value, lanes, [&](unsigned lane) {
      return madeUpValue(addresses.values[lane] + piece.offset, piece, plan_.seed);
    });
  }
  return true;
}

void Machine::accessLane(LaneAccess& access) {
  Machine& registers = *this;
  const Step& step = access.step;
  const uint64_t array = address::arrayOf(access.pointer);
  access.array = array < arrays_.size() ? array : 0;
  const bool isLocal = result_.arrays[access.array].space == MemorySpace::Local;
  const bool isValid = isInBounds(access) && (!isLocal || arrays_[access.array].storage->granules != 0);
  if (isValid && isLocal)
    return accessLocal(step, access.array, address::offsetOf(access.pointer), laneBit(access.lane));
  if (isValid && step.op > Op::Store) return update(access);
  const LaneMask bit = laneBit(access.lane);
  for (const Piece& piece : program_.piecesOf(step)) {
    Register& value = registers[piece.id];
    if (step.op == Op::Store) {
      const bool restsOnData = (value.madeUp & bit) != 0 || access.stamp.hasDataAddress ||
                               access.stamp.control != DataControl::None;
      if (isValid)
        store(access, piece,
              {value.values[access.lane], restsOnData,
               (value.suspect & bit) != 0 ? value.suspicion : SuspicionId{0}});
      continue;
    }
    const Datum datum =
        isValid ? load(access, piece) : Datum{madeUpValue(access.pointer, piece, plan_.seed), true};
    value.values[access.lane] = datum.value & llvm::maskTrailingOnes<uint64_t>(piece.bits);
    if (datum.isMadeUp) value.madeUp |= bit;
    if (datum.suspicion != 0) value.setMarks(bit, value.madeUp, bit, datum.suspicion);
    // The later pieces of a struct may be its padding.
    if (datum.isUnwritten && piece.offset == 0) unwrittenLanes_ |= bit;
  }
}

bool Machine::isInBounds(const LaneAccess& access) {
  if (access.array == 0) return false;
  const Array& array = result_.arrays[access.array];
  const int64_t offset = address::offsetOf(access.pointer);
  // A buffer whose size is not visible may be a part of a larger one.
  const bool isBefore = offset < 0 && (array.bytes || array.isDynamicShared);
  if (!isBefore && (!array.bytes || offset + kernel_.accesses[access.step.id].bytes <= *array.bytes))
    return true;
  if (!access.stamp.hasDataAddress && isNew('o', access.step.id, static_cast<uint64_t>(access.stamp.control)))
    result_.faults.overruns.push_back(
        {.touch = touchOf(access.stamp), .array = access.array, .offset = offset});
  return false;
}

void Machine::noteFootprint(const Step& step, LaneMask lanes) {
  const Register& addresses = (*this)[step.in[0]];
  Footprint& footprint = result_.footprints[block_->index].second[step.id];
  forEachLane(lanes & ~addresses.madeUp, [&](unsigned lane) {
    const int64_t offset = address::offsetOf(addresses.values[lane]);
    footprint.lowest = std::min(footprint.lowest, offset);
    if (offset <= footprint.highest) return;
    footprint.highest = offset;
    footprint.highestThread = warp_->index * kLanes + lane;
    footprint.control = warp_->controls.of(lane);
  });
  footprint.array = lastArrays_[step.id];
}

Machine::Datum Machine::loadUnwritten(const LaneAccess& access, const Piece& piece) {
  const uint64_t pointer = access.pointer + piece.offset;
  const Storage* storage = arrays_[access.array].storage;
  if (storage && !storage->contents.empty()) {
    Datum datum{.isMadeUp = storage->array.isHostWritable};
    std::memcpy(&datum.value, &storage->contents[address::offsetOf(pointer)], piece.bytes());
    return datum;
  }
  // Counters and locks start at zero.
  if (facts_.accesses[access.step.id].ordering == Ordering::Acquires || access.step.op != Op::Load)
    return {0, true};
  if (piece.kind != ScalarKind::Pointer || arrays_.size() >= kMostArrays)
    return {madeUpValue(pointer, piece, plan_.seed), true};

  // A pointer that the whole warp loads leads to an array like any other; one per lane is a gather.
  const auto [pointee, isFirst] = pointees_.try_emplace(pointer, arrays_.size());
  if (isFirst) {
    arrays_.push_back({.isShadowed = true});
    result_.arrays.emplace_back();
  }
  return {address::startOf(pointee->second), kernel_.accesses[access.step.id].threadAxes != 0};
}

Machine::Datum Machine::load(const LaneAccess& access, const Piece& piece) {
  const MemorySpace space = result_.arrays[access.array].space;
  Datum datum;
  if (!arrays_[access.array].isShadowed) return loadUnwritten(access, piece);

  Shadow& shadow = shadowOf(access.array);
  bool isWritten = false;
  forEachWord(access.pointer + piece.offset, piece.bytes(),
              [&](uint64_t pointer, uint8_t bytes, unsigned done, unsigned count) {
                Cell& cell = shadow[pointer];
                visit(cell, access, bytes);
                isWritten |= (cell.written & bytes) != 0;
                datum.value |= lowBytes(cell.value >> 8 * (pointer % kWordBytes), count) << 8 * done;
                datum.isMadeUp |= ((cell.madeUp | ~cell.written) & bytes) != 0;
                datum.suspicion = std::max(datum.suspicion, cell.suspicion);
              });
  const bool isSmudged =
      space == MemorySpace::Shared ? block_->smudged.contains(access.array) : arrays_[access.array].isSmudged;
  if (!isWritten) datum = loadUnwritten(access, piece);
  datum.isUnwritten =
      !isWritten && space == MemorySpace::Shared && !isSmudged && !access.stamp.hasDataAddress;
  datum.isMadeUp |= isSmudged;
  if (isSmudged) datum.suspicion = 0;
  return datum;
}

void Machine::store(const LaneAccess& access, const Piece& piece, const Datum& datum) {
  const MemorySpace space = result_.arrays[access.array].space;
  if (space == MemorySpace::Constant) return;
  if (access.stamp.hasDataAddress) {
    // An update initialises nothing, wherever it lands.
    if (kernel_.accesses[access.step.id].isUpdate)
      noteBlindUpdate(access);
    else if (access.step.op == Op::Store)
      smudge(access.array, laneBit(access.lane));
  }

  arrays_[access.array].isShadowed = true;
  Shadow& shadow = shadowOf(access.array);
  const bool releases = access.stamp.isAtomic || kernel_.accesses[access.step.id].isVolatile;
  forEachWord(access.pointer + piece.offset, piece.bytes(),
              [&](uint64_t pointer, uint8_t bytes, unsigned done, unsigned count) {
                Cell& cell = shadow[pointer];
                const unsigned shift = 8 * (pointer % kWordBytes);
                const auto value =
                    static_cast<uint32_t>((cell.value & ~(lowBytes(~uint64_t{0}, count) << shift)) |
                                          lowBytes(datum.value >> 8 * done, count) << shift);
                const bool changes = value != cell.value || (cell.written & bytes) != bytes;
                if (access.step.op == Op::Store) overwrite(cell, access, bytes, changes);
                if (releases) cell.releasedAt = access.stamp.time;
                if (releases && changes) ++memoryVersion_;
                cell.value = value;
                cell.written |= bytes;
                cell.madeUp = datum.isMadeUp ? cell.madeUp | bytes : cell.madeUp & ~bytes;
                cell.suspicion = datum.suspicion;
              });
}

void Machine::noteBlindUpdate(const LaneAccess& access) {
  if (access.stamp.control == DataControl::Selective) return;
  if (isNew('u', access.step.id)) result_.blindUpdates.push_back({touchOf(access.stamp), access.array});
  for (BlindUpdate& update : result_.blindUpdates)
    if (update.touch.access == access.step.id && update.touch.thread.block == block_->place)
      update.threads.set(access.stamp.thread);
}

// What an atomic returns depends on the order of threads, which makes it data.
void Machine::update(const LaneAccess& access) {
  Machine& registers = *this;
  const Step& step = access.step;
  const llvm::ArrayRef<Piece> pieces = program_.piecesOf(step);
  arrays_[access.array].isShadowed = true;
  Datum old = load(access, pieces[0]);
  if (old.isUnwritten) {
    Suspicion unwritten = suspicionHere(Suspicion::Kind::UnwrittenRead, step.id);
    unwritten.lanes = laneBit(access.lane);
    unwritten.details[access.lane] = access.pointer;
    suspect(registers[pieces[0].id], unwritten);
    old.suspicion = registers[pieces[0].id].suspicion;
  }
  const uint64_t operand = registers[step.in[2]].values[access.lane];
  const bool succeeds = step.op == Op::Atomic || old.value == registers[step.in[1]].values[access.lane];
  const uint64_t value =
      step.op == Op::Atomic ? applyAtomic(step.variant, pieces[0].bits, old.value, operand) : operand;
  const bool replaces = step.op == Op::Atomic && step.variant == llvm::AtomicRMWInst::Xchg;
  store(access, pieces[0], {succeeds ? value : old.value, true, replaces ? SuspicionId{0} : old.suspicion});
  for (const auto [index, piece] : llvm::enumerate(pieces)) {
    registers[piece.id].values[access.lane] = index == 0 ? old.value : succeeds ? 1 : 0;
    registers[piece.id].madeUp |= laneBit(access.lane);
  }
}

void Machine::smudge(unsigned array, LaneMask lanes) {
  if (array == 0 || array >= arrays_.size()) return;
  const Array& described = result_.arrays[array];
  if (described.space == MemorySpace::Shared) {
    block_->smudged.insert(array);
  } else if (described.space != MemorySpace::Local) {
    arrays_[array].isSmudged = true;
  } else {
    smudgeLocal(array, lanes);
  }
}

} // namespace cudalint
