// The copy behind every memcpy_async. Only one from global into shared memory, in whole words, is
// asynchronous.
#pragma once

#include "memory_intrinsics.h"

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

/// Reads `given` bytes, and fills the rest with zeros.
template <size_t Bytes>
CUDALINT_DEVICE void startCopy(void* to, const void* from, unsigned given = Bytes) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"l"(to), "l"(from), "n"(Bytes), "r"(given)
               : "memory");
}
CUDALINT_DEVICE void commitCopies() { asm volatile("cp.async.commit_group;" ::: "memory"); }
CUDALINT_DEVICE void awaitCopies(unsigned pendingGroups) {
  asm volatile("cp.async.wait_group %0;" ::"r"(pendingGroups) : "memory");
}
/// The barrier's phase cannot end before the thread's copies have.
CUDALINT_DEVICE void holdPhaseForCopies(void* barrier) {
  asm volatile("cp.async.mbarrier.arrive.b64 [%0];" ::"l"(barrier) : "memory");
}

template <size_t Bytes>
CUDALINT_DEVICE void copyChunks(size_t rank, size_t threads, void* to, const void* from, size_t bytes) {
  for (size_t i = rank; i < bytes / Bytes; i += threads)
    if (Bytes >= 4 && __isShared(to) && __isGlobal(from))
      startCopy<Bytes>(static_cast<Chunk<Bytes>*>(to) + i, static_cast<const Chunk<Bytes>*>(from) + i);
    else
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
