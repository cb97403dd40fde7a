// Prefix sums over a block.
//
// Every scan takes one value or an array of them, and ends with nothing, with a variable for the block's
// total, or with a callback that turns the total into a prefix for the whole block.
#pragma once

#include "../../cudalint/cub_basics.h"

namespace cub {

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

template <class Value, int DimX, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int DimY = 1, int DimZ = 1, int = 0>
class BlockScan : public __Collective<__Slots<Value, (DimX * DimY * DimZ + 31) / 32 + 1>> {
  static constexpr int threads = DimX * DimY * DimZ, warps = (threads + 31) / 32;

  /// What precedes an item: nothing, for the very first.
  struct Prefix {
    Value value;
    bool exists;
    template <class Operator>
    CUDALINT_DEVICE void append(Value next, Operator combine) {
      value = exists ? (Value)combine(value, next) : next;
      exists = true;
    }
  };

  CUDALINT_DEVICE void finish(Prefix&, Value) {}
  CUDALINT_DEVICE void finish(Prefix&, Value total, Value& out) { out = total; }
  template <class Callback>
  CUDALINT_DEVICE void finish(Prefix& start, Value total, Callback& callback) {
    const int rank = __cudalint::rankInBlock();
    if (rank < 32) total = callback(total);
    if (rank == 0) this->storage_[warps] = total;
    __syncthreads();
    start = {this->storage_[warps], true};
  }

  template <class Operator, class... Ending>
  CUDALINT_DEVICE Prefix prefixOfThread(Value own, Prefix start, Operator combine, Ending&... ending) {
    const __Lanes lanes = __warpInBlock<threads>();
    const int ownWarp = __cudalint::rankInBlock() / 32;
    own = lanes.scan(own, combine);
    if (lanes.rank == lanes.count - 1) this->storage_[ownWarp] = own;
    __syncthreads();
    Prefix total = {}, earlierWarps = {};
    for (int warp = 0; warp < warps; ++warp) {
      if (warp == ownWarp) earlierWarps = total;
      total.append(this->storage_[warp], combine);
    }
    __syncthreads();
    finish(start, total.value, ending...);
    if (earlierWarps.exists) start.append(earlierWarps.value, combine);
    const Value earlierLanes = lanes.from(own, max(lanes.rank - 1, 0));
    if (lanes.rank > 0) start.append(earlierLanes, combine);
    return start;
  }

  template <bool Inclusive, int Items, class Operator, class... Ending>
  CUDALINT_DEVICE void scan(const Value* in, Value* out, Prefix start, Operator combine, Ending&... ending) {
    Value own = in[0];
    for (int i = 1; i < Items; ++i)
      own = combine(own, in[i]);
    Prefix prefix = prefixOfThread(own, start, combine, ending...);
    for (int i = 0; i < Items; ++i) {
      const Value before = prefix.value;
      prefix.append(in[i], combine);
      out[i] = Inclusive ? prefix.value : before;
    }
  }

public:
  using BlockScan::__Collective::__Collective;

#define CUDALINT_SCANS(Head, Operands, Items, in, out)                                                       \
  template <Head, class... Ending>                                                                           \
  CUDALINT_DEVICE void InclusiveSum(Operands, Ending&... ending) {                                           \
    scan<true, Items>(in, out, {}, Sum(), ending...);                                                        \
  }                                                                                                          \
  template <Head, class... Ending>                                                                           \
  CUDALINT_DEVICE void ExclusiveSum(Operands, Ending&... ending) {                                           \
    scan<false, Items>(in, out, {}, Sum(), ending...);                                                       \
  }                                                                                                          \
  template <Head, class Operator, class... Ending>                                                           \
  CUDALINT_DEVICE void InclusiveScan(Operands, Operator combine, Ending&... ending) {                        \
    scan<true, Items>(in, out, {}, combine, ending...);                                                      \
  }                                                                                                          \
  template <Head, class Operator, class = decltype(Value(std::declval<Operator>()(Value(), Value()))),       \
            class... Ending>                                                                                 \
  CUDALINT_DEVICE void ExclusiveScan(Operands, Operator combine, Ending&... ending) {                        \
    scan<false, Items>(in, out, {}, combine, ending...);                                                     \
  }                                                                                                          \
  template <Head, class Operator, class... Ending>                                                           \
  CUDALINT_DEVICE void ExclusiveScan(Operands, Value initial, Operator combine, Ending&... ending) {         \
    scan<false, Items>(in, out, {initial, true}, combine, ending...);                                        \
  }
#define CUDALINT_ONE_VALUE Value in, Value &out
#define CUDALINT_ARRAYS Value(&in)[Count], Value(&out)[Count]
  CUDALINT_SCANS(class = void, CUDALINT_ONE_VALUE, 1, &in, &out)
  CUDALINT_SCANS(int Count, CUDALINT_ARRAYS, Count, in, out)
#undef CUDALINT_ARRAYS
#undef CUDALINT_ONE_VALUE
#undef CUDALINT_SCANS
};

} // namespace cub
