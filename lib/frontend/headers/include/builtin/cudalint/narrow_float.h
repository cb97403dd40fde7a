// The types and functions that half and bfloat16 share. It is included once for each, with these set:
//   CUDALINT_SCALAR, CUDALINT_PAIR   the two types to define; CUDALINT_RAW, CUDALINT_RAW_PAIR: their bits
//   CUDALINT_NATIVE                  Clang's type of the same format
//   CUDALINT_OTHER                   the other 16-bit scalar, with CUDALINT_OTHER_NATIVE
//   CUDALINT_NAMED(before, after)    a function's name, around "half" or "bfloat16"
//   CUDALINT_ATOMICS_SINCE           the first architecture that has atomicAdd for the scalar
//   CUDALINT_NO_CONVERSIONS, CUDALINT_NO_OPERATORS, CUDALINT_NO_PAIR_OPERATORS   where the project opts out
// Pairs are passed by value, so that reading one from memory is one access and not two.

#define CUDALINT_WIDEN CUDALINT_NAMED(__, 2float)
#define CUDALINT_NARROW CUDALINT_NAMED(__float2, )

struct CUDALINT_RAW {
  unsigned short x;
};
struct __align__(4) CUDALINT_RAW_PAIR {
  unsigned short x, y;
};
struct CUDALINT_OTHER;

struct CUDALINT_SCALAR {
  unsigned short __x;

  CUDALINT_SCALAR() = default;
  __host__ __device__ constexpr CUDALINT_SCALAR(CUDALINT_RAW raw) : __x(raw.x) {}
  CUDALINT_BOTH operator CUDALINT_RAW() const volatile { return {__x}; }
  CUDALINT_BOTH CUDALINT_SCALAR& operator=(CUDALINT_RAW raw) { return __x = raw.x, *this; }
  CUDALINT_BOTH void operator=(CUDALINT_RAW raw) volatile { __x = raw.x; }

#ifndef CUDALINT_NO_CONVERSIONS
#define CUDALINT_FROM(Number)                                                                                \
  CUDALINT_BOTH CUDALINT_SCALAR(Number value)                                                                \
      : __x(__builtin_bit_cast(unsigned short, (CUDALINT_NATIVE)(float)value)) {}
  CUDALINT_FROM(float)
  CUDALINT_FROM(double)
  CUDALINT_FROM(int)
  CUDALINT_FROM(unsigned)
  CUDALINT_FROM(long)
  CUDALINT_FROM(unsigned long)
  CUDALINT_FROM(long long)
  CUDALINT_FROM(unsigned long long)
#undef CUDALINT_FROM
  explicit CUDALINT_BOTH CUDALINT_SCALAR(const CUDALINT_OTHER& other)
      : CUDALINT_SCALAR((float)*(const CUDALINT_OTHER_NATIVE*)&other) {}
  CUDALINT_BOTH operator float() const { return __builtin_bit_cast(CUDALINT_NATIVE, __x); }
#endif
};

struct __align__(4) CUDALINT_PAIR {
  CUDALINT_SCALAR x, y;

  CUDALINT_PAIR() = default;
  __host__ __device__ constexpr CUDALINT_PAIR(CUDALINT_SCALAR low, CUDALINT_SCALAR high) : x(low), y(high) {}
  __host__ __device__ constexpr CUDALINT_PAIR(CUDALINT_RAW_PAIR raw)
      : x(CUDALINT_RAW{raw.x}), y(CUDALINT_RAW{raw.y}) {}
  CUDALINT_BOTH operator CUDALINT_RAW_PAIR() const { return __builtin_bit_cast(CUDALINT_RAW_PAIR, *this); }
};

CUDALINT_BOTH float CUDALINT_WIDEN(CUDALINT_SCALAR a) { return __builtin_bit_cast(CUDALINT_NATIVE, a); }
CUDALINT_BOTH CUDALINT_SCALAR CUDALINT_NARROW(float a) {
  return __builtin_bit_cast(CUDALINT_SCALAR, (CUDALINT_NATIVE)a);
}
CUDALINT_BOTH CUDALINT_SCALAR CUDALINT_NAMED(__double2, )(double a) { return CUDALINT_NARROW(a); }

#include "narrow_float_conversions.h"
#include "narrow_float_arithmetic.h"

CUDALINT_SHUFFLES(CUDALINT_SCALAR)
CUDALINT_SHUFFLES(CUDALINT_PAIR)
CUDALINT_HINTED_ACCESSES(CUDALINT_SCALAR)
CUDALINT_HINTED_ACCESSES(CUDALINT_PAIR)

// For older GPUs, projects define these themselves.
#if __CUDA_ARCH__ >= CUDALINT_ATOMICS_SINCE
CUDALINT_DEVICE CUDALINT_SCALAR atomicAdd(CUDALINT_SCALAR* address, CUDALINT_SCALAR value) {
  return __builtin_bit_cast(CUDALINT_SCALAR,
                            __atomic_fetch_add((CUDALINT_NATIVE*)address,
                                               __builtin_bit_cast(CUDALINT_NATIVE, value), __ATOMIC_RELAXED));
}
CUDALINT_DEVICE CUDALINT_PAIR atomicAdd(CUDALINT_PAIR* address, CUDALINT_PAIR value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
#endif

#undef CUDALINT_WIDEN
#undef CUDALINT_NARROW
#undef CUDALINT_SCALAR
#undef CUDALINT_PAIR
#undef CUDALINT_RAW
#undef CUDALINT_RAW_PAIR
#undef CUDALINT_NATIVE
#undef CUDALINT_OTHER
#undef CUDALINT_OTHER_NATIVE
#undef CUDALINT_NAMED
#undef CUDALINT_ATOMICS_SINCE
#undef CUDALINT_NO_CONVERSIONS
#undef CUDALINT_NO_OPERATORS
#undef CUDALINT_NO_PAIR_OPERATORS
