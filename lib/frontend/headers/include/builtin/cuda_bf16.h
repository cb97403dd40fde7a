// bfloat16 and its pair.
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

#define CUDALINT_SCALAR __nv_bfloat16
#define CUDALINT_PAIR __nv_bfloat162
#define CUDALINT_RAW __nv_bfloat16_raw
#define CUDALINT_RAW_PAIR __nv_bfloat162_raw
#define CUDALINT_NATIVE __bf16
#define CUDALINT_OTHER __half
#define CUDALINT_OTHER_NATIVE _Float16
#define CUDALINT_NAMED(before, after) before##bfloat16##after
#define CUDALINT_ATOMICS_SINCE 0
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define CUDALINT_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define CUDALINT_NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define CUDALINT_NO_PAIR_OPERATORS
#endif
#include "cudalint/narrow_float.h"

CUDALINT_BOTH __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7FFF)

#endif
