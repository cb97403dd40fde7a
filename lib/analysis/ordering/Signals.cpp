#include "analysis/ordering/Signals.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

/// How far a search goes back through a block's reads, and on through a flag's writes.
constexpr size_t kMostReadsAsked = 64;
constexpr size_t kMostWritesAsked = 256;

bool holds(Lanes lanes, Epoch event) {
  return lanes.block == event.block && lanes.warp == event.warp() && (lanes.mask >> event.lane() & 1) != 0;
}

} // namespace

void Signals::write(HappensBefore::Location location, Epoch writer, unsigned site) {
  std::vector<Write>& writes = writes_[location];
  if (!writes.empty() && writes.back().time == writer.time)
    writes.back().writers.mask |= Lanes::of(writer).mask;
  else
    writes.push_back({Lanes::of(writer), writer.time, order_.metAt(writer.block), site});
}

void Signals::read(HappensBefore::Location location, Epoch reader, unsigned site) {
  if (!writes_.contains(location)) return;
  if (reader.block >= reads_.size()) reads_.resize(reader.block + size_t{1});
  std::vector<Read>& reads = reads_[reader.block];
  if (!reads.empty() && reads.back().time == reader.time && reads.back().location == location)
    reads.back().readers.mask |= Lanes::of(reader).mask;
  else
    reads.push_back({location, Lanes::of(reader), reader.time, site});
}

llvm::SmallVector<Signals::Read> Signals::readsBefore(Epoch later, uint32_t since) const {
  llvm::SmallVector<Read> found;
  if (later.block >= reads_.size()) return found;
  for (const Read& read : llvm::reverse(llvm::ArrayRef(reads_[later.block]).take_back(kMostReadsAsked))) {
    if (read.time < since) break;
    const auto thread =
        static_cast<uint16_t>(read.readers.warp * Epoch::kLanes + std::countr_zero(read.readers.mask));
    if (holds(read.readers, later) || order_.isOrdered({read.time, later.block, thread}, later))
      found.push_back(read);
  }
  return found;
}

std::optional<unsigned> Signals::lastReadSiteBefore(Epoch later) const {
  const llvm::SmallVector<Read> reads = readsBefore(later, 0);
  return reads.empty() ? std::nullopt : std::optional(reads.front().site);
}

bool Signals::hasObserved(HappensBefore::Location location, Epoch write, Epoch later) const {
  return llvm::any_of(readsBefore(later, write.time),
                      [&](const Read& read) { return read.location == location; });
}

std::optional<Signals::Signal> Signals::between(Epoch earlier, Epoch later) const {
  for (const Read& read : readsBefore(later, earlier.time)) {
    const std::vector<Write>& writes = writes_.find(read.location)->second;
    const auto first = std::ranges::upper_bound(writes, earlier.time, {}, &Write::time);
    for (const Write& write :
         llvm::ArrayRef(writes).drop_front(first - writes.begin()).take_front(kMostWritesAsked))
      if (write.time < read.time && write.writers.block == earlier.block &&
          (holds(write.writers, earlier) || earlier.time < write.blockMetAt))
        return Signal{write.site, read.site};
  }
  return std::nullopt;
}

} // namespace cudalint
