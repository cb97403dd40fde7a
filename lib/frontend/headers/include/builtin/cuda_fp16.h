// half and half2.
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#define CUDALINT_SCALAR __half
#define CUDALINT_PAIR __half2
#define CUDALINT_RAW __half_raw
#define CUDALINT_RAW_PAIR __half2_raw
#define CUDALINT_NATIVE _Float16
#define CUDALINT_OTHER __nv_bfloat16
#define CUDALINT_OTHER_NATIVE __bf16
#define CUDALINT_NAMED(before, after) before##half##after
#define CUDALINT_ATOMICS_SINCE 700
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define CUDALINT_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define CUDALINT_NO_OPERATORS
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define CUDALINT_NO_PAIR_OPERATORS
#endif
#include "cudalint/narrow_float.h"

CUDALINT_BOTH __half2 __half2half2(__half a) { return {a, a}; }

typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7FFF)

#endif
