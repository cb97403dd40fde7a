// PyTorch's names for the warp intrinsics.
#pragma once

#include "../../cudalint/torch_types.h"

#define CUDALINT_WARP_SHUFFLE(name, intrinsic)                                                               \
  template <class Value>                                                                                     \
  __device__ Value name(Value value, int lane, int width = 32, unsigned mask = ~0u) {                        \
    return intrinsic(mask, value, lane, width);                                                              \
  }
CUDALINT_WARP_SHUFFLE(WARP_SHFL, __shfl_sync)
CUDALINT_WARP_SHUFFLE(WARP_SHFL_UP, __shfl_up_sync)
CUDALINT_WARP_SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync)
CUDALINT_WARP_SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync)
#undef CUDALINT_WARP_SHUFFLE

__device__ inline unsigned WARP_BALLOT(int predicate, unsigned mask = ~0u) {
  return __ballot_sync(mask, predicate);
}
__device__ inline unsigned ACTIVE_MASK() { return __activemask(); }
__device__ inline void WARP_SYNC(unsigned mask = ~0u) { __syncwarp(mask); }
