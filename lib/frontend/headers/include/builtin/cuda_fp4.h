// The 4-bit floats, alone and in twos and fours. Their conversions yield unknown values.
#pragma once

#include "cuda_fp8.h"

typedef unsigned char __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;
enum __nv_fp4_interpretation_t { __NV_E2M1 };

__host__ CUDALINT_PURE __nv_fp4_storage_t __nv_cvt_float_to_fp4(float, __nv_fp4_interpretation_t,
                                                                cudaRoundMode);
__host__
CUDALINT_PURE __nv_fp4x2_storage_t __nv_cvt_float2_to_fp4x2(float2, __nv_fp4_interpretation_t, cudaRoundMode);
__host__ CUDALINT_PURE __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t, __nv_fp4_interpretation_t);
__host__
CUDALINT_PURE __half2_raw __nv_cvt_fp4x2_to_halfraw2(__nv_fp4x2_storage_t, __nv_fp4_interpretation_t);

CUDALINT_PACKED(__nv_fp4_e2m1, __nv_fp4_storage_t)
CUDALINT_PACKED(__nv_fp4x2_e2m1, __nv_fp4x2_storage_t)
CUDALINT_PACKED(__nv_fp4x4_e2m1, __nv_fp4x4_storage_t)
