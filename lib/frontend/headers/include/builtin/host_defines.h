// CUDA's qualifiers, and the version that these declarations pass for.
#pragma once
#define __HOST_DEFINES_H__

#define __CUDACC__ 1
#define CUDA_VERSION 12080
#define CUDART_VERSION 12080

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
// Clang ignores its own `managed` attribute outside HIP.
#define __managed__ __attribute__((device, annotate("cudalint_managed")))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#define __maxnreg__(count)
#define __assume(condition) __builtin_assume(condition)
#define __inline_hint__
#define __device_builtin__
#define __cudart_builtin__
#define CUDARTAPI
#define CUDART_CB

#define CUDALINT_DEVICE __device__ __forceinline__
#define CUDALINT_BOTH __host__ __device__ __forceinline__
#define CUDALINT_PURE __device__ __attribute__((const, nothrow))

namespace __cudalint {
/// Keeps a parameter out of template argument deduction.
template <class Type>
struct Identity {
  using type = Type;
};
template <class Type>
using NotDeduced = typename Identity<Type>::type;

template <class To, class From>
CUDALINT_BOTH To bitCast(From value) {
  return __builtin_bit_cast(To, value);
}
} // namespace __cudalint
