// PyTorch's atomics, which cover the types that CUDA's lack.
#pragma once

#include "../../cudalint/torch_types.h"

#define CUDALINT_GPU_ATOMIC(name, operation)                                                                 \
  template <class Value>                                                                                     \
  __device__ Value name(Value* address, typename std::common_type<Value>::type value) {                      \
    return __atomic_fetch_##operation(address, value, __ATOMIC_RELAXED);                                     \
  }
CUDALINT_GPU_ATOMIC(gpuAtomicAdd, add)
CUDALINT_GPU_ATOMIC(gpuAtomicMin, min)
CUDALINT_GPU_ATOMIC(gpuAtomicMax, max)
#undef CUDALINT_GPU_ATOMIC

__device__ inline at::Half gpuAtomicAdd(at::Half* address, at::Half value) {
  return (float)gpuAtomicAdd((_Float16*)address, (float)value);
}
__device__ inline at::BFloat16 gpuAtomicAdd(at::BFloat16* address, at::BFloat16 value) {
  return (float)gpuAtomicAdd((__bf16*)address, (float)value);
}

template <class Value>
__device__ void gpuAtomicAddNoReturn(Value* address, typename std::common_type<Value>::type value) {
  gpuAtomicAdd(address, value);
}

#define CUDALINT_ATOMIC_ADD(Value)                                                                           \
  __device__ inline Value atomicAdd(Value* address, Value value) { return gpuAtomicAdd(address, value); }
CUDALINT_ATOMIC_ADD(at::Half)
CUDALINT_ATOMIC_ADD(at::BFloat16)
CUDALINT_ATOMIC_ADD(uint8_t)
CUDALINT_ATOMIC_ADD(int8_t)
CUDALINT_ATOMIC_ADD(int16_t)
CUDALINT_ATOMIC_ADD(int64_t)
#undef CUDALINT_ATOMIC_ADD

namespace at {
namespace native {
template <class Value, class Index>
__device__ void fastAtomicAdd(Value* data, Index index, Index, Value value, bool) {
  gpuAtomicAdd(data + index, value);
}
} // namespace native
} // namespace at
