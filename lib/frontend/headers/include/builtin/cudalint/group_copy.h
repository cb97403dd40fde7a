// The copy behind every memcpy_async. It completes at once, so a missing wait goes unnoticed.
#pragma once

#include "../host_defines.h"

namespace cuda {
template <size_t Alignment>
struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;
  explicit __host__ __device__ constexpr aligned_size_t(size_t bytes) : value(bytes) {}
  __host__ __device__ constexpr operator size_t() const { return value; }
};
} // namespace cuda

namespace __cudalint {

template <size_t Bytes>
struct __align__(Bytes) Chunk {
  char bytes[Bytes];
};

/// The alignment that a copy may count on: the promised one, else the element's.
template <class Element, class Size>
struct CopyAlignment {
  static constexpr size_t value = alignof(Element);
};
template <class Size>
struct CopyAlignment<void, Size> {
  static constexpr size_t value = 1;
};
template <class Element, size_t Alignment>
struct CopyAlignment<Element, cuda::aligned_size_t<Alignment>> {
  static constexpr size_t value = Alignment;
};
template <size_t Alignment>
struct CopyAlignment<void, cuda::aligned_size_t<Alignment>> {
  static constexpr size_t value = Alignment;
};

template <size_t Bytes>
CUDALINT_DEVICE void copyChunks(size_t rank, size_t threads, void* to, const void* from, size_t bytes) {
  for (size_t i = rank; i < bytes / Bytes; i += threads)
    static_cast<Chunk<Bytes>*>(to)[i] = static_cast<const Chunk<Bytes>*>(from)[i];
}

/// Copies the share of thread `rank` among `threads`.
template <class Element, class Size>
CUDALINT_DEVICE void copyShare(size_t rank, size_t threads, Element* to, const void* from, Size bytes) {
  constexpr size_t alignment = CopyAlignment<Element, Size>::value;
  constexpr size_t chunk = alignment < 16 ? alignment : 16;
  if (bytes % chunk == 0)
    copyChunks<chunk>(rank, threads, to, from, bytes);
  else
    copyChunks<1>(rank, threads, to, from, bytes);
}

} // namespace __cudalint
