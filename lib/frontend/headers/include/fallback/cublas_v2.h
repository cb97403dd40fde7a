// A stand-in for cuBLAS: its handle, enumerations and common calls.
#pragma once
#define CUBLAS_V2_H_
#define CUBLAS_API_H_

#include "cudalint/any_arguments.h"

#include <cuComplex.h>
#include <cuda_bf16.h>

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 8
#define CUBLAS_VERSION 120800

typedef struct cublasContext* cublasHandle_t;
typedef cudaDataType cublasDataType_t;

// clang-format off
enum cublasStatus_t {
  CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7, CUBLAS_STATUS_ARCH_MISMATCH, CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13, CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR
};
enum cublasComputeType_t {
  CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_32I = 72, CUBLAS_COMPUTE_32F_FAST_16F = 74, CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77
};
enum cublasMath_t {
  CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH
};
enum cublasGemmAlgo_t {
  CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99
};
// clang-format on
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL };
enum cublasDiagType_t { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT };
enum cublasSideMode_t { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };

extern "C" const char *cublasGetStatusName(cublasStatus_t), *cublasGetStatusString(cublasStatus_t);

#define CUDALINT_CALL(name) CUDALINT_LIBRARY_CALL(cublasStatus_t, cublas##name)
#define CUDALINT_ROUTINE(name)                                                                               \
  CUDALINT_CALL(S##name);                                                                                    \
  CUDALINT_CALL(D##name);                                                                                    \
  CUDALINT_CALL(C##name);                                                                                    \
  CUDALINT_CALL(Z##name)
CUDALINT_CALL(Create);
CUDALINT_CALL(Destroy);
CUDALINT_CALL(GetVersion);
CUDALINT_CALL(SetStream);
CUDALINT_CALL(GetStream);
CUDALINT_CALL(SetMathMode);
CUDALINT_CALL(GetMathMode);
CUDALINT_CALL(SetPointerMode);
CUDALINT_CALL(SetWorkspace);
CUDALINT_CALL(SetVector);
CUDALINT_CALL(GetVector);
CUDALINT_CALL(SetMatrix);
CUDALINT_CALL(GetMatrix);
CUDALINT_CALL(GemmEx);
CUDALINT_CALL(GemmBatchedEx);
CUDALINT_CALL(GemmStridedBatchedEx);
CUDALINT_CALL(SgemmEx);
CUDALINT_CALL(Hgemm);
CUDALINT_CALL(HgemmStridedBatched);
CUDALINT_CALL(Isamax);
CUDALINT_CALL(Idamax);
CUDALINT_ROUTINE(asum);
CUDALINT_ROUTINE(axpy);
CUDALINT_ROUTINE(copy);
CUDALINT_ROUTINE(dot);
CUDALINT_ROUTINE(nrm2);
CUDALINT_ROUTINE(scal);
CUDALINT_ROUTINE(gemv);
CUDALINT_ROUTINE(ger);
CUDALINT_ROUTINE(geam);
CUDALINT_ROUTINE(gemm);
CUDALINT_ROUTINE(gemmBatched);
CUDALINT_ROUTINE(gemmStridedBatched);
CUDALINT_ROUTINE(syrk);
CUDALINT_ROUTINE(trsm);
CUDALINT_ROUTINE(trsmBatched);
CUDALINT_ROUTINE(getrfBatched);
CUDALINT_ROUTINE(getriBatched);
#undef CUDALINT_ROUTINE
#undef CUDALINT_CALL
