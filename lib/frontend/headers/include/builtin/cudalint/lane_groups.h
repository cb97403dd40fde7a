// Cooperative groups below the block: tiles, and the lanes that happen to run together.
#pragma once

#include "thread_groups.h"

namespace cooperative_groups {

/// The collectives of lanes in one warp. `Group` says which lanes, and which lane has a given rank.
template <class Group>
class __LaneCollectives {
public:
  template <class Value>
  CUDALINT_DEVICE Value shfl(Value value, int rank) const {
    return __cudalint::shuffle<__cudalint::FromLane>(self().__mask(), value, self().__laneOf(rank));
  }
  CUDALINT_DEVICE int any(int predicate) const { return __any_sync(self().__mask(), predicate); }
  CUDALINT_DEVICE int all(int predicate) const { return __all_sync(self().__mask(), predicate); }
  CUDALINT_DEVICE unsigned ballot(int predicate) const {
    return self().__byRank(__ballot_sync(self().__mask(), predicate));
  }
  template <class Value>
  CUDALINT_DEVICE unsigned match_any(Value value) const {
    return self().__byRank(__match_any_sync(self().__mask(), value));
  }
  template <class Value>
  CUDALINT_DEVICE unsigned match_all(Value value, int& same) const {
    return self().__byRank(__match_all_sync(self().__mask(), value, &same));
  }

private:
  CUDALINT_DEVICE const Group& self() const { return static_cast<const Group&>(*this); }
};

class coalesced_group : public thread_group, public __LaneCollectives<coalesced_group> {
public:
  explicit CUDALINT_DEVICE coalesced_group(unsigned mask, unsigned index = 0, unsigned count = 1)
      : thread_group(__Kind::Lanes, mask), index_(index), count_(count) {}

  CUDALINT_DEVICE void sync() const { __syncwarp(mask_); }
  CUDALINT_DEVICE unsigned num_threads() const { return __builtin_popcount(mask_); }
  CUDALINT_DEVICE unsigned size() const { return num_threads(); }
  CUDALINT_DEVICE unsigned thread_rank() const { return __cudalint::rankInMask(mask_, __cudalint::laneId()); }
  CUDALINT_DEVICE unsigned meta_group_rank() const { return index_; }
  CUDALINT_DEVICE unsigned meta_group_size() const { return count_; }

  template <class Value>
  CUDALINT_DEVICE Value shfl_down(Value value, unsigned delta) const {
    return shfl(value, thread_rank() + delta * (thread_rank() + delta < size()));
  }
  template <class Value>
  CUDALINT_DEVICE Value shfl_up(Value value, unsigned delta) const {
    return shfl(value, thread_rank() - delta * (thread_rank() >= delta));
  }

  CUDALINT_DEVICE unsigned __mask() const { return mask_; }
  CUDALINT_DEVICE unsigned __laneOf(unsigned rank) const {
    unsigned lane = 0;
    for (unsigned step = 16; step > 0; step /= 2)
      lane += step * (__cudalint::rankInMask(mask_, lane + step) <= rank);
    return lane;
  }
  CUDALINT_DEVICE unsigned __byRank(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned lane = 0; lane < 32; ++lane)
      ranks |= (lanes >> lane & 1) << __cudalint::rankInMask(mask_, lane);
    return ranks;
  }

private:
  unsigned index_, count_;
};

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size, bool WithinWarp = (Size <= 32)>
class __Tile;

template <unsigned Size>
class __Tile<Size, true> : public thread_group, public __LaneCollectives<__Tile<Size>> {
public:
  CUDALINT_DEVICE __Tile() : thread_group(__Kind::Tile, __mask(), Size) {}

  static CUDALINT_DEVICE void sync() { __syncwarp(__mask()); }
  template <class Value>
  CUDALINT_DEVICE Value shfl(Value value, int rank) const {
    return __cudalint::shuffle<__cudalint::FromLane>(__mask(), value, rank, Size);
  }
  template <class Value>
  CUDALINT_DEVICE Value shfl_up(Value value, unsigned delta) const {
    return __cudalint::shuffle<__cudalint::FromBelow>(__mask(), value, delta, Size);
  }
  template <class Value>
  CUDALINT_DEVICE Value shfl_down(Value value, unsigned delta) const {
    return __cudalint::shuffle<__cudalint::FromAbove>(__mask(), value, delta, Size);
  }
  template <class Value>
  CUDALINT_DEVICE Value shfl_xor(Value value, unsigned bits) const {
    return __cudalint::shuffle<__cudalint::Butterfly>(__mask(), value, bits, Size);
  }

  static CUDALINT_DEVICE unsigned __mask() { return __cudalint::segmentMask(Size); }
  static CUDALINT_DEVICE unsigned __byRank(unsigned lanes) {
    return lanes >> (__cudalint::laneId() & ~(Size - 1));
  }
};

/// A tile of several warps talks through shared memory.
template <unsigned Size>
class __Tile<Size, false> : public thread_group {
public:
  CUDALINT_DEVICE __Tile() : thread_group(__Kind::Tile, ~0u, Size) {}

  static CUDALINT_DEVICE void sync() { __cudalint::syncWarps(Size); }
  template <class Value>
  CUDALINT_DEVICE Value shfl(Value value, unsigned rank) const {
    __shared__ __align__(alignof(Value)) char storage[1024 / Size * sizeof(Value)];
    Value& slot = reinterpret_cast<Value*>(storage)[__cudalint::rankInBlock() / Size];
    if (__cudalint::rankInBlock() % Size == rank) slot = value;
    sync();
    value = slot;
    sync();
    return value;
  }
  CUDALINT_DEVICE int any(int predicate) const {
    const int inWarp = __any_sync(~0u, predicate);
    int result = 0;
    for (unsigned leader = 0; leader < Size; leader += 32)
      result |= shfl(inWarp, leader);
    return result;
  }
  CUDALINT_DEVICE int all(int predicate) const { return !any(!predicate); }
};

template <unsigned Size>
class thread_block_tile<Size, void> : public __Tile<Size> {
public:
  /// The parent's size is 0 for a whole block, so that blockDim is read only if it is asked for.
  explicit CUDALINT_DEVICE thread_block_tile(unsigned parentSize) : parentSize_(parentSize) {}

  static __device__ constexpr unsigned size() { return Size; }
  static __device__ constexpr unsigned num_threads() { return Size; }
  static CUDALINT_DEVICE unsigned thread_rank() { return __cudalint::rankInBlock() % Size; }
  CUDALINT_DEVICE unsigned meta_group_rank() const {
    return (parentSize_ ? __cudalint::rankInBlock() % parentSize_ : __cudalint::rankInBlock()) / Size;
  }
  CUDALINT_DEVICE unsigned meta_group_size() const {
    return ((parentSize_ ? parentSize_ : __cudalint::threadsInBlock()) + Size - 1) / Size;
  }

private:
  unsigned parentSize_;
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size> {
  using thread_block_tile<Size>::thread_block_tile;
};

template <unsigned Size>
CUDALINT_DEVICE thread_block_tile<Size, thread_block> tiled_partition(const thread_block&) {
  return thread_block_tile<Size, thread_block>(0);
}
template <unsigned Size, unsigned ParentSize, class Grandparent>
CUDALINT_DEVICE thread_block_tile<Size, thread_block_tile<ParentSize, Grandparent>>
tiled_partition(const thread_block_tile<ParentSize, Grandparent>&) {
  return thread_block_tile<Size, thread_block_tile<ParentSize, Grandparent>>(ParentSize);
}
CUDALINT_DEVICE thread_group tiled_partition(const thread_group&, unsigned size) {
  return thread_group(__Kind::Tile, __cudalint::segmentMask(size), size);
}
CUDALINT_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  const unsigned index = parent.thread_rank() / size;
  return coalesced_group(__match_any_sync(parent.__mask(), index), index, (parent.size() + size - 1) / size);
}

CUDALINT_DEVICE thread_block_tile<1> this_thread() { return thread_block_tile<1>(0); }
CUDALINT_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <class Group, class Label>
CUDALINT_DEVICE coalesced_group labeled_partition(const Group& parent, Label label) {
  return coalesced_group(__match_any_sync(parent.__mask(), (unsigned long long)label));
}
template <class Group>
CUDALINT_DEVICE coalesced_group binary_partition(const Group& parent, bool side) {
  const unsigned chosen = __ballot_sync(parent.__mask(), side);
  return coalesced_group(chosen ^ parent.__mask() * !side, side, 2);
}

} // namespace cooperative_groups
