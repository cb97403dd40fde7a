// The C interface to asynchronous copies. A copy completes at once, so there is nothing to wait for.
#pragma once

#include "cudalint/group_copy.h"

namespace __cudalint {
template <size_t Bytes>
CUDALINT_DEVICE void copyPadded(void* to, const void* from, size_t zeros) {
  Chunk<Bytes> chunk = {};
  if (zeros == 0)
    chunk = *static_cast<const Chunk<Bytes>*>(from);
  else
    copyChunks<1>(0, 1, &chunk, from, Bytes - zeros);
  *static_cast<Chunk<Bytes>*>(to) = chunk;
}
} // namespace __cudalint

CUDALINT_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  if (bytes == 16)
    __cudalint::copyPadded<16>(to, from, zeros);
  else if (bytes == 8)
    __cudalint::copyPadded<8>(to, from, zeros);
  else
    __cudalint::copyPadded<4>(to, from, zeros);
}
CUDALINT_DEVICE void __pipeline_commit() {}
CUDALINT_DEVICE void __pipeline_wait_prior(size_t) {}
