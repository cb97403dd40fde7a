// Prefix sums over a warp.
#pragma once

#include "../../cudalint/cub_basics.h"

namespace cub {

template <class Value, int Size = 32, int = 0>
struct WarpScan {
  struct TempStorage {};
  CUDALINT_DEVICE WarpScan(TempStorage&) {}

  CUDALINT_DEVICE Value Broadcast(Value value, unsigned source) {
    return __Lanes::ofSize(Size).from(value, source);
  }

  template <class Operator>
  CUDALINT_DEVICE void InclusiveScan(Value in, Value& out, Operator combine) {
    out = __Lanes::ofSize(Size).scan(in, combine);
  }
  template <class Operator>
  CUDALINT_DEVICE void InclusiveScan(Value in, Value& out, Operator combine, Value& total) {
    InclusiveScan(in, out, combine);
    total = Broadcast(out, Size - 1);
  }

  template <class Operator>
  CUDALINT_DEVICE void ExclusiveScan(Value in, Value& out, Value initial, Operator combine, Value& total) {
    const __Lanes lanes = __Lanes::ofSize(Size);
    InclusiveScan(in, in, combine, total);
    const Value before = lanes.from(in, max(lanes.rank - 1, 0));
    out = lanes.rank == 0 ? initial : (Value)combine(initial, before);
  }
  template <class Operator>
  CUDALINT_DEVICE void ExclusiveScan(Value in, Value& out, Value initial, Operator combine) {
    Value total;
    ExclusiveScan(in, out, initial, combine, total);
  }

  template <class... Total>
  CUDALINT_DEVICE void InclusiveSum(Value in, Value& out, Total&... total) {
    InclusiveScan(in, out, Sum(), total...);
  }
  template <class... Total>
  CUDALINT_DEVICE void ExclusiveSum(Value in, Value& out, Total&... total) {
    ExclusiveScan(in, out, Value(), Sum(), total...);
  }
};

} // namespace cub
