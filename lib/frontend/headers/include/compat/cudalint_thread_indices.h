// Takes the place of Clang's __clang_cuda_builtin_vars.h, whose variables cannot be copied as nvcc's can.
// The prelude that follows defines the conversions.
#pragma once
#pragma clang system_header
#define __CUDA_BUILTIN_VARS_H

struct uint3;
struct dim3;

// Clang drops a `__builtin_assume` that calls a function which is not const.
#define __CUDALINT_AXIS(axis, special)                                                                       \
  static __attribute__((device, always_inline, nodebug, const)) unsigned __read_##axis() {                   \
    return __nvvm_read_ptx_sreg_##special##_##axis();                                                        \
  }                                                                                                          \
  __declspec(property(get = __read_##axis)) unsigned axis;

#define __CUDALINT_INDEX(name, special)                                                                      \
  struct __cuda_builtin_##name##_t {                                                                         \
    __CUDALINT_AXIS(x, special)                                                                              \
    __CUDALINT_AXIS(y, special)                                                                              \
    __CUDALINT_AXIS(z, special)                                                                              \
    __attribute__((device)) operator dim3() const;                                                           \
    __attribute__((device)) operator uint3() const;                                                          \
  };                                                                                                         \
  extern const __attribute__((device, weak)) __cuda_builtin_##name##_t name;

__CUDALINT_INDEX(threadIdx, tid)
__CUDALINT_INDEX(blockIdx, ctaid)
__CUDALINT_INDEX(blockDim, ntid)
__CUDALINT_INDEX(gridDim, nctaid)

#undef __CUDALINT_AXIS
#undef __CUDALINT_INDEX

__attribute__((device)) const int warpSize = 32;
