// The vector types with their make_ functions, and dim3.
#pragma once
#define __VECTOR_TYPES_H__
#define __VECTOR_FUNCTIONS_H__

#include "host_defines.h"

#define CUDALINT_VECTOR4(name, Element, alignment)                                                           \
  struct __align__(alignment) name {                                                                         \
    Element x, y, z, w;                                                                                      \
  };                                                                                                         \
  CUDALINT_BOTH name make_##name(Element x, Element y, Element z, Element w) { return {x, y, z, w}; }

#define CUDALINT_VECTORS(stem, Element)                                                                      \
  struct stem##1 { Element x; };                                                                             \
  struct __align__(2 * sizeof(Element)) stem##2 { Element x, y; };                                           \
  struct stem##3 { Element x, y, z; };                                                                       \
  CUDALINT_BOTH stem##1 make_##stem##1(Element x) { return {x}; }                                            \
  CUDALINT_BOTH stem##2 make_##stem##2(Element x, Element y) { return {x, y}; }                              \
  CUDALINT_BOTH stem##3 make_##stem##3(Element x, Element y, Element z) { return {x, y, z}; }                \
  CUDALINT_VECTOR4(stem##4, Element, sizeof(Element) < 4 ? 4 * sizeof(Element) : 16)

#define CUDALINT_WIDE_VECTORS(stem, Element)                                                                 \
  CUDALINT_VECTORS(stem, Element)                                                                            \
  CUDALINT_VECTOR4(stem##4_16a, Element, 16)                                                                 \
  CUDALINT_VECTOR4(stem##4_32a, Element, 32)

CUDALINT_VECTORS(char, signed char)
CUDALINT_VECTORS(uchar, unsigned char)
CUDALINT_VECTORS(short, short)
CUDALINT_VECTORS(ushort, unsigned short)
CUDALINT_VECTORS(int, int)
CUDALINT_VECTORS(uint, unsigned)
CUDALINT_VECTORS(float, float)
CUDALINT_WIDE_VECTORS(long, long)
CUDALINT_WIDE_VECTORS(ulong, unsigned long)
CUDALINT_WIDE_VECTORS(longlong, long long)
CUDALINT_WIDE_VECTORS(ulonglong, unsigned long long)
CUDALINT_WIDE_VECTORS(double, double)

#undef CUDALINT_WIDE_VECTORS
#undef CUDALINT_VECTORS
#undef CUDALINT_VECTOR4

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1)
      : x(vx), y(vy), z(vz) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
};
