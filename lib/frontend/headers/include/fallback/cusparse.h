// A stand-in for cuSPARSE: its handles, enumerations and common calls.
#pragma once
#define CUSPARSEAPI

#include "cudalint/any_arguments.h"

#include <cuComplex.h>

typedef struct cusparseContext* cusparseHandle_t;
typedef struct cusparseMatDescr* cusparseMatDescr_t;
typedef struct cusparseSpMatDescr* cusparseSpMatDescr_t;
typedef struct cusparseDnMatDescr* cusparseDnMatDescr_t;
typedef struct cusparseDnVecDescr* cusparseDnVecDescr_t;

// clang-format off
enum cusparseStatus_t {
  CUSPARSE_STATUS_SUCCESS, CUSPARSE_STATUS_NOT_INITIALIZED, CUSPARSE_STATUS_ALLOC_FAILED,
  CUSPARSE_STATUS_INVALID_VALUE, CUSPARSE_STATUS_ARCH_MISMATCH, CUSPARSE_STATUS_MAPPING_ERROR,
  CUSPARSE_STATUS_EXECUTION_FAILED, CUSPARSE_STATUS_INTERNAL_ERROR, CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED
};
// clang-format on
enum cusparseOperation_t { CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_TRANSPOSE };
enum cusparseMatrixType_t { CUSPARSE_MATRIX_TYPE_GENERAL, CUSPARSE_MATRIX_TYPE_SYMMETRIC };
enum cusparseIndexBase_t { CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE };
enum cusparseIndexType_t { CUSPARSE_INDEX_32I = 2, CUSPARSE_INDEX_64I };
enum cusparseOrder_t { CUSPARSE_ORDER_COL = 1, CUSPARSE_ORDER_ROW };
enum cusparsePointerMode_t { CUSPARSE_POINTER_MODE_HOST, CUSPARSE_POINTER_MODE_DEVICE };
enum cusparseSpMVAlg_t { CUSPARSE_SPMV_ALG_DEFAULT };
enum cusparseSpMMAlg_t { CUSPARSE_SPMM_ALG_DEFAULT };

extern "C" const char *cusparseGetErrorName(cusparseStatus_t), *cusparseGetErrorString(cusparseStatus_t);

#define CUDALINT_CALL(name) CUDALINT_LIBRARY_CALL(cusparseStatus_t, cusparse##name)
CUDALINT_CALL(Create);
CUDALINT_CALL(Destroy);
CUDALINT_CALL(SetStream);
CUDALINT_CALL(SetPointerMode);
CUDALINT_CALL(CreateMatDescr);
CUDALINT_CALL(DestroyMatDescr);
CUDALINT_CALL(SetMatType);
CUDALINT_CALL(SetMatIndexBase);
CUDALINT_CALL(CreateCsr);
CUDALINT_CALL(CreateCoo);
CUDALINT_CALL(DestroySpMat);
CUDALINT_CALL(CreateDnVec);
CUDALINT_CALL(DestroyDnVec);
CUDALINT_CALL(CreateDnMat);
CUDALINT_CALL(DestroyDnMat);
CUDALINT_CALL(SpMV);
CUDALINT_CALL(SpMV_bufferSize);
CUDALINT_CALL(SpMM);
CUDALINT_CALL(SpMM_bufferSize);
#undef CUDALINT_CALL
