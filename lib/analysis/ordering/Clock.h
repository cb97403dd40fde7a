// A vector clock. One entry for each thread would be mostly equal entries, so an entry stands for some lanes
// of a warp or for a whole block. Clocks are immutable, and the lanes that know the same share one.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>

namespace cudalint {

/// When something happened, and in which thread. Time is one counter for the whole run, and starts at 1.
struct Epoch {
  static constexpr unsigned kLanes = 32;

  uint32_t time = 0;
  /// Blocks count from 0 in the order in which they start; threads count within their block.
  uint16_t block = 0;
  uint16_t thread = 0;

  unsigned warp() const { return thread / kLanes; }
  unsigned lane() const { return thread % kLanes; }
};

class Clock {
public:
  static constexpr uint16_t kAllWarps = UINT16_MAX;
  /// A longer clock keeps one entry for each block, and so claims to know more than it does.
  static constexpr size_t kMostEntries = 256;

  /// What those lanes did before `time` is over.
  struct Entry {
    uint16_t block = 0;
    uint16_t warp = kAllWarps;
    uint32_t lanes = UINT32_MAX;
    uint32_t time = 0;

    bool operator==(const Entry&) const = default;
  };

  Clock() = default;
  explicit Clock(llvm::ArrayRef<Entry> entries);

  bool covers(Epoch event) const;
  void join(const Clock& other);

  bool isEmpty() const { return !shared_; }
  /// False says nothing.
  bool isCopyOf(const Clock& other) const { return shared_ == other.shared_; }

private:
  using Entries = llvm::SmallVector<Entry, 4>;
  struct Shared : llvm::RefCountedBase<Shared> {
    /// By block, its own entry first; then by warp, the latest first. No lane is in two of a warp's.
    Entries entries;
  };

  void assign(Entries entries);

  llvm::IntrusiveRefCntPtr<const Shared> shared_;
};

} // namespace cudalint
