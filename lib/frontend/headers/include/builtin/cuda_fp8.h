// The 8-bit floats, alone and in twos and fours. Their conversions yield unknown values.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

#define CUDALINT_ENCODER(source, Source, target)                                                             \
  __host__ CUDALINT_PURE __nv_##target##_storage_t __nv_cvt_##source##_to_##target(                          \
      Source, __nv_saturation_t, __nv_fp8_interpretation_t);
CUDALINT_ENCODER(float, float, fp8)
CUDALINT_ENCODER(double, double, fp8)
CUDALINT_ENCODER(halfraw, __half_raw, fp8)
CUDALINT_ENCODER(bfloat16raw, __nv_bfloat16_raw, fp8)
CUDALINT_ENCODER(float2, float2, fp8x2)
CUDALINT_ENCODER(double2, double2, fp8x2)
CUDALINT_ENCODER(halfraw2, __half2_raw, fp8x2)
CUDALINT_ENCODER(bfloat16raw2, __nv_bfloat162_raw, fp8x2)
#undef CUDALINT_ENCODER
__host__ CUDALINT_PURE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t, __nv_fp8_interpretation_t);
__host__
CUDALINT_PURE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t, __nv_fp8_interpretation_t);
__host__ CUDALINT_PURE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t);
__host__ CUDALINT_PURE __nv_fp8_storage_t __nv_cvt_float_to_e8m0(float, __nv_saturation_t, cudaRoundMode);

namespace __cudalint {
template <class To, class... From>
__host__ CUDALINT_PURE To recode(From...);
} // namespace __cudalint

#define CUDALINT_PACKED(name, Storage)                                                                       \
  struct name {                                                                                              \
    Storage __x;                                                                                             \
    name() = default;                                                                                        \
    template <class... From>                                                                                 \
    explicit CUDALINT_BOTH name(From... values) : __x(__cudalint::recode<Storage>(values...)) {}             \
    template <class To>                                                                                      \
    explicit CUDALINT_BOTH operator To() const {                                                             \
      return __cudalint::recode<To>(__x);                                                                    \
    }                                                                                                        \
  };
#define CUDALINT_FORMAT(format)                                                                              \
  CUDALINT_PACKED(__nv_fp8_##format, __nv_fp8_storage_t)                                                     \
  CUDALINT_PACKED(__nv_fp8x2_##format, __nv_fp8x2_storage_t)                                                 \
  CUDALINT_PACKED(__nv_fp8x4_##format, __nv_fp8x4_storage_t)
CUDALINT_FORMAT(e4m3)
CUDALINT_FORMAT(e5m2)
CUDALINT_FORMAT(e8m0)
#undef CUDALINT_FORMAT

#endif
