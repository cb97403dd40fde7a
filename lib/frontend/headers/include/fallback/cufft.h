// A stand-in for cuFFT: its handle, enumerations and common calls.
#pragma once
#define _CUFFT_H_

#include "cudalint/any_arguments.h"

#include <cuComplex.h>

#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

// clang-format off
typedef enum cufftResult_t {
  CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_TYPE, CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR, CUFFT_EXEC_FAILED, CUFFT_SETUP_FAILED, CUFFT_INVALID_SIZE, CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST, CUFFT_INVALID_DEVICE, CUFFT_PARSE_ERROR, CUFFT_NO_WORKSPACE,
  CUFFT_NOT_IMPLEMENTED, CUFFT_LICENSE_ERROR, CUFFT_NOT_SUPPORTED, CUFFT_MISSING_DEPENDENCY,
  CUFFT_NVRTC_FAILURE, CUFFT_NVJITLINK_FAILURE, CUFFT_NVSHMEM_FAILURE
} cufftResult;
typedef enum cufftType_t {
  CUFFT_C2C = 0x29, CUFFT_R2C, CUFFT_C2R = 0x2c, CUFFT_Z2Z = 0x69, CUFFT_D2Z, CUFFT_Z2D = 0x6c
} cufftType;
// clang-format on

#define CUDALINT_CALL(name) CUDALINT_LIBRARY_CALL(cufftResult, cufft##name)
CUDALINT_CALL(Create);
CUDALINT_CALL(Destroy);
CUDALINT_CALL(SetStream);
CUDALINT_CALL(SetWorkArea);
CUDALINT_CALL(SetAutoAllocation);
CUDALINT_CALL(Plan1d);
CUDALINT_CALL(Plan2d);
CUDALINT_CALL(Plan3d);
CUDALINT_CALL(PlanMany);
CUDALINT_CALL(MakePlan1d);
CUDALINT_CALL(MakePlan2d);
CUDALINT_CALL(MakePlan3d);
CUDALINT_CALL(MakePlanMany);
CUDALINT_CALL(ExecC2C);
CUDALINT_CALL(ExecR2C);
CUDALINT_CALL(ExecC2R);
CUDALINT_CALL(ExecZ2Z);
CUDALINT_CALL(ExecD2Z);
CUDALINT_CALL(ExecZ2D);
#undef CUDALINT_CALL
