// Reductions over a warp. Only the first lane gets the result.
#pragma once

#include "../../cudalint/cub_basics.h"

namespace cub {

template <class Value, int Size = 32, int = 0>
struct WarpReduce {
  struct TempStorage {};
  CUDALINT_DEVICE WarpReduce(TempStorage&) {}

  template <class Operator>
  CUDALINT_DEVICE Value Reduce(Value value, Operator combine, int valid = Size) {
    return __Lanes::ofSize(Size).reduce(value, combine, valid);
  }
  CUDALINT_DEVICE Value Sum(Value value, int valid = Size) { return Reduce(value, cub::Sum(), valid); }
  CUDALINT_DEVICE Value Min(Value value, int valid = Size) { return Reduce(value, cub::Min(), valid); }
  CUDALINT_DEVICE Value Max(Value value, int valid = Size) { return Reduce(value, cub::Max(), valid); }
};

} // namespace cub
