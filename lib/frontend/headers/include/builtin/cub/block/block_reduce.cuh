// Reductions over a block. Only thread 0 gets the result, and reusing the storage takes a barrier.
#pragma once

#include "../../cudalint/cub_basics.h"

namespace cub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};

template <class Value, int DimX, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int DimY = 1,
          int DimZ = 1, int = 0>
class BlockReduce : public __Collective<__Slots<Value, (DimX * DimY * DimZ + 31) / 32>> {
  static constexpr int threads = DimX * DimY * DimZ;

public:
  using BlockReduce::__Collective::__Collective;

  template <class Operator>
  CUDALINT_DEVICE Value Reduce(Value value, Operator combine, int valid = threads) {
    const int rank = __cudalint::rankInBlock();
    value = __warpInBlock<threads>().reduce(value, combine, valid - rank / 32 * 32);
    if (rank % 32 == 0) this->storage_[rank / 32] = value;
    __syncthreads();
    if (rank == 0)
      for (int warp = 1; warp * 32 < min(valid, threads); ++warp)
        value = combine(value, this->storage_[warp]);
    return value;
  }

  template <int Items, class Operator>
  CUDALINT_DEVICE Value Reduce(Value (&items)[Items], Operator combine) {
    Value value = items[0];
    for (int i = 1; i < Items; ++i)
      value = combine(value, items[i]);
    return Reduce(value, combine);
  }

  CUDALINT_DEVICE Value Sum(Value value, int valid = threads) { return Reduce(value, cub::Sum(), valid); }
  template <int Items>
  CUDALINT_DEVICE Value Sum(Value (&items)[Items]) {
    return Reduce(items, cub::Sum());
  }
};

} // namespace cub
