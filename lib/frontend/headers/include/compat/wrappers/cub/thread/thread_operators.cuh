// Adds the operators and lane queries that CUB 3, in CUDA 13, removed.
#pragma once

#include_next <cub/thread/thread_operators.cuh>

#if CUB_VERSION >= 300000
CUB_NAMESPACE_BEGIN

#define __CUDALINT_OPERATOR(Name, result)                                                                    \
  struct Name {                                                                                              \
    template <class A, class B>                                                                              \
    __host__ __device__ auto operator()(const A& a, const B& b) const {                                      \
      return result;                                                                                         \
    }                                                                                                        \
  };
__CUDALINT_OPERATOR(Sum, a + b)
__CUDALINT_OPERATOR(Difference, a - b)
__CUDALINT_OPERATOR(Division, a / b)
__CUDALINT_OPERATOR(Max, a < b ? b : a)
__CUDALINT_OPERATOR(Min, b < a ? b : a)
__CUDALINT_OPERATOR(Equality, a == b)
__CUDALINT_OPERATOR(Inequality, a != b)
#undef __CUDALINT_OPERATOR

__device__ inline unsigned LaneId() { return __nvvm_read_ptx_sreg_laneid(); }
__device__ inline void CTA_SYNC() { __syncthreads(); }
__device__ inline void WARP_SYNC(unsigned mask) { __syncwarp(mask); }

CUB_NAMESPACE_END
#endif
