// Comes before every file, after the toolkit's declarations or the built-in ones.
#pragma once
#pragma clang system_header

// Clang ignores the `managed` attribute in CUDA.
#undef __managed__
#define __managed__ __attribute__((device, annotate("cudalint_managed")))

// Clang lacks this attribute. The block's three sizes are followed by the cluster's, if those are given.
#undef __block_size__
#define __CUDALINT_SIZES(...) __VA_ARGS__
#define __block_size__(block, ...)                                                                           \
  __attribute__((                                                                                            \
      annotate("cudalint_block_size", __CUDALINT_SIZES block __VA_OPT__(, __CUDALINT_SIZES __VA_ARGS__))))
// Such a kernel is launched with a grid alone.
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3 = 1, size_t, void*);

#ifdef __CUDALINT_MSVC
#include "cudalint_msvc.h"
#endif

/// Stands for a functor that the caller of a kernel template would supply. What it returns is unknown.
struct __cudalint_functor {
  template <class First, class... Rest>
  __attribute__((device)) First operator()(First, Rest...) const;
};
