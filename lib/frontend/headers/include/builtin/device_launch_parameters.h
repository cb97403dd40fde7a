// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#include <__clang_cuda_builtin_vars.h>

#define CUDALINT_CONVERSIONS(variable)                                                                       \
  CUDALINT_DEVICE __cuda_builtin_##variable##_t::operator dim3() const { return {x, y, z}; }                 \
  CUDALINT_DEVICE __cuda_builtin_##variable##_t::operator uint3() const { return {x, y, z}; }
CUDALINT_CONVERSIONS(threadIdx)
CUDALINT_CONVERSIONS(blockIdx)
CUDALINT_CONVERSIONS(blockDim)
CUDALINT_CONVERSIONS(gridDim)
#undef CUDALINT_CONVERSIONS

namespace __cudalint {
CUDALINT_DEVICE unsigned laneId() { return __nvvm_read_ptx_sreg_laneid(); }
CUDALINT_DEVICE unsigned rankInBlock() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
CUDALINT_DEVICE unsigned threadsInBlock() { return blockDim.x * blockDim.y * blockDim.z; }

/// The lanes of the caller's part, when its warp is cut into parts of `size` lanes, a power of two.
CUDALINT_DEVICE unsigned segmentMask(unsigned size) {
  return size >= 32 ? ~0u : ((1u << size) - 1) << (laneId() & ~(size - 1));
}
} // namespace __cudalint
