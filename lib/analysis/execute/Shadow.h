#pragma once

#include "analysis/execute/Lanes.h"

#include <llvm/Support/Allocator.h>

namespace cudalint {

using Time = uint32_t;

inline constexpr unsigned kWordBytes = 4;

/// Who touched a word, and when. Time zero means nobody.
struct Stamp {
  Time time = 0;
  uint32_t access : 20 = 0;
  uint32_t thread : 12 = 0;
  uint16_t block = 0;
  /// Bit `i` is set for byte `i` of the word.
  uint8_t bytes = 0;
  DataControl control : 2 = DataControl::None;
  bool hasDataAddress : 1 = false;
  /// It may meet other atomics; and it is an atomic that writes.
  bool isAtomic : 1 = false;
  bool updates : 1 = false;

  bool isBy(const Stamp& other) const { return thread == other.thread && block == other.block; }
  bool isInWarpOf(const Stamp& other) const {
    return thread / kLanes == other.thread / kLanes && block == other.block;
  }
};

/// One word of memory with its history.
struct Cell {
  uint32_t value = 0;
  /// Byte masks.
  uint8_t written = 0;
  uint8_t madeUp = 0;
  SuspicionId suspicion = 0;
  /// When an atomic or a volatile store last wrote it.
  Time releasedAt = 0;
  /// Several threads have stored the value that it holds, so that it matters to none which was first.
  bool isStoredByMany = false;
  Stamp store;
  /// The latest load and one by another thread; then the same for atomics.
  std::array<Stamp, 4> visits;
};

/// Sparse memory, by the pointers of Address.h.
class Shadow {
public:
  Cell& operator[](uint64_t pointer) {
    const uint64_t page = pointer / kPageBytes;
    if (page != lastPage_) {
      Cell*& cells = pages_[page];
      if (!cells) cells = new (allocator_.Allocate<Cell>(kCellsPerPage)) Cell[kCellsPerPage];
      lastPage_ = page;
      lastCells_ = cells;
    }
    return lastCells_[pointer / kWordBytes % kCellsPerPage];
  }

  size_t bytesUsed() const { return pages_.size() * kCellsPerPage * sizeof(Cell); }

private:
  static constexpr unsigned kCellsPerPage = 8;
  static constexpr unsigned kPageBytes = kCellsPerPage * kWordBytes;

  llvm::BumpPtrAllocator allocator_;
  llvm::DenseMap<uint64_t, Cell*> pages_;
  uint64_t lastPage_ = ~uint64_t{0};
  Cell* lastCells_ = nullptr;
};

} // namespace cudalint
