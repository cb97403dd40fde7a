// Maths: Clang's device functions, CUDA's extra overloads, and what nvcc adds for the host.
#pragma once

#include "device_functions.h"

#include <__clang_cuda_math.h>
#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>

// Templates, so that a project's own min and max win and do not clash.
#define CUDALINT_MIN_MAX(side, minName, maxName, Result, First, Second)                                      \
  template <int = 0>                                                                                         \
  side inline Result minName(First a, Second b) {                                                            \
    return (Result)a < (Result)b ? (Result)a : (Result)b;                                                    \
  }                                                                                                          \
  template <int = 0>                                                                                         \
  side inline Result maxName(First a, Second b) {                                                            \
    return (Result)a > (Result)b ? (Result)a : (Result)b;                                                    \
  }
#define CUDALINT_MIXED_MIN_MAX(Wider, Other)                                                                 \
  CUDALINT_MIN_MAX(__host__ __device__, min, max, Wider, Wider, Wider)                                       \
  CUDALINT_MIN_MAX(__host__ __device__, min, max, Wider, Wider, Other)                                       \
  CUDALINT_MIN_MAX(__host__ __device__, min, max, Wider, Other, Wider)

// Clang has the device side of these four.
CUDALINT_MIN_MAX(__host__, min, max, int, int, int)
CUDALINT_MIN_MAX(__host__, umin, umax, unsigned, unsigned, unsigned)
CUDALINT_MIN_MAX(__host__, llmin, llmax, long long, long long, long long)
CUDALINT_MIN_MAX(__host__, ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)

CUDALINT_MIN_MAX(__host__ __device__, min, max, long, long, long)
CUDALINT_MIN_MAX(__host__ __device__, min, max, long long, long long, long long)
CUDALINT_MIXED_MIN_MAX(unsigned, int)
CUDALINT_MIXED_MIN_MAX(unsigned long, long)
CUDALINT_MIXED_MIN_MAX(unsigned long long, long long)
#undef CUDALINT_MIXED_MIN_MAX
#undef CUDALINT_MIN_MAX

// Calls, not comparisons, lest a branch on data appear where the GPU has none.
#define CUDALINT_REAL_MIN_MAX(Result, First, Second, suffix)                                                 \
  template <int = 0>                                                                                         \
  CUDALINT_BOTH Result min(First a, Second b) {                                                              \
    return fmin##suffix((Result)a, (Result)b);                                                               \
  }                                                                                                          \
  template <int = 0>                                                                                         \
  CUDALINT_BOTH Result max(First a, Second b) {                                                              \
    return fmax##suffix((Result)a, (Result)b);                                                               \
  }
CUDALINT_REAL_MIN_MAX(float, float, float, f)
CUDALINT_REAL_MIN_MAX(double, double, double, )
CUDALINT_REAL_MIN_MAX(double, float, double, )
CUDALINT_REAL_MIN_MAX(double, double, float, )
#undef CUDALINT_REAL_MIN_MAX

// Functions that the C library lacks: the host's side, and the overload for float.
#define CUDALINT_EXTRA_FUNCTION(name)                                                                        \
  extern "C" __host__ double name(double) noexcept;                                                          \
  extern "C" __host__ float name##f(float) noexcept;                                                         \
  CUDALINT_BOTH float name(float x) { return name##f(x); }
CUDALINT_EXTRA_FUNCTION(rsqrt)
CUDALINT_EXTRA_FUNCTION(rcbrt)
CUDALINT_EXTRA_FUNCTION(sinpi)
CUDALINT_EXTRA_FUNCTION(cospi)
CUDALINT_EXTRA_FUNCTION(erfinv)
CUDALINT_EXTRA_FUNCTION(erfcinv)
CUDALINT_EXTRA_FUNCTION(erfcx)
CUDALINT_EXTRA_FUNCTION(normcdf)
CUDALINT_EXTRA_FUNCTION(normcdfinv)
#undef CUDALINT_EXTRA_FUNCTION

CUDALINT_BOTH float exp10(float x) { return exp10f(x); }
CUDALINT_BOTH void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
CUDALINT_DEVICE void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
