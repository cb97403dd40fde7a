// The C interface to asynchronous copies.
#pragma once

#include "cudalint/group_copy.h"

CUDALINT_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  if (bytes == 16)
    __cudalint::startCopy<16>(to, from, 16 - zeros);
  else if (bytes == 8)
    __cudalint::startCopy<8>(to, from, 8 - zeros);
  else
    __cudalint::startCopy<4>(to, from, 4 - zeros);
}
CUDALINT_DEVICE void __pipeline_commit() { __cudalint::commitCopies(); }
CUDALINT_DEVICE void __pipeline_wait_prior(size_t pending) { __cudalint::awaitCopies(pending); }
CUDALINT_DEVICE void __pipeline_arrive_on(void* barrier) { __cudalint::holdPhaseForCopies(barrier); }
