// Moving a tile between memory and a block's registers, for CUB's BlockLoad and BlockStore.
#pragma once

#include "cub_basics.h"

namespace cub {

/// The algorithms of BlockLoad and BlockStore, in the order of their enumerators.
enum class __Route { Direct, Striped, Vectorize, Transpose, WarpTranspose, Timesliced };

template <class Value, int Threads, int Items, __Route Route>
struct __TileShape {
  static constexpr bool transposes = Route >= __Route::Transpose;
  static constexpr bool byWarp = Route >= __Route::WarpTranspose && Threads % 32 == 0;
  /// How many threads take neighbouring elements of memory.
  static constexpr int stripe = byWarp ? 32 : transposes || Route == __Route::Striped ? Threads : 1;
  static constexpr int size = Threads * Items;
  /// Time-sliced warps take turns at one warp's worth of storage.
  static constexpr int staged = byWarp && Route == __Route::Timesliced ? 32 * Items : size;
  using Storage = __Slots<Value, transposes ? staged + staged / 32 : 1>;

  static CUDALINT_DEVICE int inMemory(int item) {
    const int rank = __cudalint::rankInBlock();
    return rank / stripe * stripe * Items + rank % stripe + item * stripe;
  }
  static CUDALINT_DEVICE int inThread(int item) { return __cudalint::rankInBlock() * Items + item; }

  template <bool Loading>
  static CUDALINT_DEVICE void transpose(Storage& storage, Value (&items)[Items]) {
    if (!transposes) return;
    for (int turn = 0; turn < size / staged; ++turn) {
      if (staged < size) __syncthreads();
      if (inThread(0) / staged != turn) continue;
      for (int i = 0; i < Items; ++i)
        storage[padded(Loading ? inMemory(i) : inThread(i))] = items[i];
      byWarp ? __syncwarp() : __syncthreads();
      for (int i = 0; i < Items; ++i)
        items[i] = storage[padded(Loading ? inThread(i) : inMemory(i))];
    }
  }

private:
  /// Keeps both orders free of bank conflicts.
  static CUDALINT_DEVICE int padded(int index) {
    return index % staged + (Items % 2 == 0 ? index % staged / 32 : 0);
  }
};

} // namespace cub
