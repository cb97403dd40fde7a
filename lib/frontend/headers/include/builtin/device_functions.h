// Integer, floating-point and synchronisation intrinsics: Clang's, and those that it takes from the toolkit.
#pragma once

#include "vector_types.h"

#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>

CUDALINT_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return ((unsigned long long)high << 32 | low) << (shift < 32 ? shift : 32) >> 32;
}
CUDALINT_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return ((unsigned long long)high << 32 | low) >> (shift < 32 ? shift : 32);
}
CUDALINT_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift & 31);
}
CUDALINT_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift & 31);
}
CUDALINT_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
  return __nvvm_fns(mask, base, offset);
}

#define CUDALINT_DOT_PRODUCTS(Word, Shorts, Bytes)                                                           \
  CUDALINT_PURE Word __dp4a(Word, Word, Word);                                                               \
  CUDALINT_PURE Word __dp4a(Bytes, Bytes, Word);                                                             \
  CUDALINT_PURE Word __dp2a_lo(Word, Word, Word);                                                            \
  CUDALINT_PURE Word __dp2a_lo(Shorts, Bytes, Word);                                                         \
  CUDALINT_PURE Word __dp2a_hi(Word, Word, Word);                                                            \
  CUDALINT_PURE Word __dp2a_hi(Shorts, Bytes, Word);
CUDALINT_DOT_PRODUCTS(int, short2, char4)
CUDALINT_DOT_PRODUCTS(unsigned, ushort2, uchar4)
#undef CUDALINT_DOT_PRODUCTS

#define CUDALINT_DPX(suffix, Word)                                                                           \
  CUDALINT_PURE Word __vimax3_##suffix(Word, Word, Word);                                                    \
  CUDALINT_PURE Word __vimin3_##suffix(Word, Word, Word);                                                    \
  CUDALINT_PURE Word __viaddmax_##suffix(Word, Word, Word);                                                  \
  CUDALINT_PURE Word __viaddmin_##suffix(Word, Word, Word);
CUDALINT_DPX(s32, int)
CUDALINT_DPX(s32_relu, int)
CUDALINT_DPX(u32, unsigned)
CUDALINT_DPX(s16x2, unsigned)
CUDALINT_DPX(s16x2_relu, unsigned)
CUDALINT_DPX(u16x2, unsigned)
#undef CUDALINT_DPX

CUDALINT_PURE float __tanhf(float);

// Spellings from before CUDA 12.
CUDALINT_DEVICE int mul24(int a, int b) { return __mul24(a, b); }
CUDALINT_DEVICE unsigned umul24(unsigned a, unsigned b) { return __umul24(a, b); }
CUDALINT_DEVICE int syncthreads_count(bool predicate) { return __syncthreads_count(predicate); }
CUDALINT_DEVICE bool syncthreads_and(bool predicate) { return __syncthreads_and(predicate); }
CUDALINT_DEVICE bool syncthreads_or(bool predicate) { return __syncthreads_or(predicate); }

CUDALINT_DEVICE void __barrier_sync(unsigned id) { __nvvm_barrier_sync(id); }
CUDALINT_DEVICE void __barrier_sync_count(unsigned id, unsigned count) { __nvvm_barrier_sync_cnt(id, count); }

// These affect only timing and profiling.
#undef __prof_trigger
CUDALINT_DEVICE void __prof_trigger(int) {}
CUDALINT_DEVICE void __nanosleep(unsigned) {}
CUDALINT_DEVICE void cudaGridDependencySynchronize() {}
CUDALINT_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {}
