// The grid-stride loop, and its launch.
#pragma once

#include "../../../cudalint/torch_types.h"

#define CUDA_KERNEL_LOOP_TYPE(index, count, Index)                                                           \
  int64_t __wide_##index = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;                                   \
  for (Index index = __wide_##index; __wide_##index < (count);                                               \
       index = __wide_##index += blockDim.x * gridDim.x)
#define CUDA_KERNEL_LOOP(index, count) CUDA_KERNEL_LOOP_TYPE(index, count, int)

namespace at::cuda::detail {
constexpr int CUDA_NUM_THREADS = 1024;
inline int GET_BLOCKS(int64_t count, int64_t threads = CUDA_NUM_THREADS) {
  return (count + threads - 1) / threads;
}
} // namespace at::cuda::detail
