// CUB's operators and small types, and the warp-level steps that its collectives share.
#pragma once

#include "../cuda/functional"
#include "../cuda/std/algorithm"
#include "../cuda/std/limits"
#include "warp_intrinsics.h"

#define CUB_VERSION 200802
#define CUB_PTX_WARP_THREADS 32
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define CUB_MAX(a, b) ((b) > (a) ? (b) : (a))
#define CubDebug(error) (error)
#define CubDebugExit(error)                                                                                  \
  if (error) exit(1)

namespace cub {

struct NullType {};

struct Sum {
  template <class Left, class Right>
  CUDALINT_BOTH auto operator()(Left a, Right b) const -> decltype(a + b) {
    return a + b;
  }
};
struct Min : cuda::minimum<> {};
struct Max : cuda::maximum<> {};

template <class KeyType, class ValueType>
struct KeyValuePair {
  using Key = KeyType;
  using Value = ValueType;
  Key key;
  Value value;
  KeyValuePair() = default;
  CUDALINT_BOTH KeyValuePair(Key first, Value second) : key(first), value(second) {}
};

#define CUDALINT_ARG_CHOOSER(name, op)                                                                       \
  struct name {                                                                                              \
    template <class Pair>                                                                                    \
    CUDALINT_BOTH Pair operator()(Pair a, Pair b) const {                                                    \
      return b.value op a.value || (b.value == a.value && b.key < a.key) ? b : a;                            \
    }                                                                                                        \
  };
CUDALINT_ARG_CHOOSER(ArgMin, <)
CUDALINT_ARG_CHOOSER(ArgMax, >)
#undef CUDALINT_ARG_CHOOSER

template <class Value>
struct DoubleBuffer {
  Value* d_buffers[2];
  int selector = 0;
  CUDALINT_BOTH DoubleBuffer(Value* current = nullptr, Value* alternate = nullptr)
      : d_buffers{current, alternate} {}
  CUDALINT_BOTH Value* Current() { return d_buffers[selector]; }
  CUDALINT_BOTH Value* Alternate() { return d_buffers[selector ^ 1]; }
};

CUDALINT_DEVICE unsigned LaneId() { return __cudalint::laneId(); }

/// Room for values in shared memory, where no constructor may run.
template <class Value, int Count>
struct __Slots {
  __align__(alignof(Value)) char bytes[Count * sizeof(Value)];
  CUDALINT_DEVICE Value& operator[](int index) { return reinterpret_cast<Value*>(bytes)[index]; }
};

/// The caller's logical warp: its first `count` lanes take part, and no other lane is read.
struct __Lanes {
  unsigned mask;
  int first, rank, count;

  /// A size that is no power of two is the only logical warp of its warp.
  static CUDALINT_DEVICE __Lanes ofSize(int size) {
    const int lane = LaneId();
    if (size & (size - 1)) return {(1u << size) - 1, 0, lane, size};
    return {__cudalint::segmentMask(size), lane & ~(size - 1), lane & (size - 1), size};
  }

  template <class Value>
  CUDALINT_DEVICE Value from(Value value, int source) const {
    return __cudalint::shuffle<__cudalint::FromLane>(mask, value, first + source);
  }

  /// Only rank 0 gets the result.
  template <class Value, class Operator>
  CUDALINT_DEVICE Value reduce(Value value, Operator combine, int valid) const {
    for (int distance = 1; distance < count; distance *= 2) {
      const bool paired = rank + distance < min(count, valid);
      const Value other = from(value, rank + distance * paired);
      if (paired) value = combine(value, other);
    }
    return value;
  }

  template <class Value, class Operator>
  CUDALINT_DEVICE Value scan(Value value, Operator combine) const {
    for (int distance = 1; distance < count; distance *= 2) {
      const Value other = from(value, max(rank - distance, 0));
      if (rank >= distance) value = combine(other, value);
    }
    return value;
  }
};

/// The caller's warp in a block of `Threads`, whose last warp may be short.
template <int Threads>
CUDALINT_DEVICE __Lanes __warpInBlock() {
  const int count = Threads % 32 == 0 ? 32 : min(32, Threads - (int)(__cudalint::rankInBlock() & ~31));
  return {~0u >> (32 - count), 0, (int)LaneId(), count};
}

/// Gives a collective its two constructors: with the caller's storage, or with its own.
template <class Storage>
class __Collective {
public:
  using TempStorage = Storage;
  CUDALINT_DEVICE __Collective(Storage& storage) : storage_(storage) {}
  CUDALINT_DEVICE __Collective() : storage_(privateStorage()) {}

protected:
  Storage& storage_;

private:
  static CUDALINT_DEVICE Storage& privateStorage() {
    __shared__ Storage storage;
    return storage;
  }
};

} // namespace cub
