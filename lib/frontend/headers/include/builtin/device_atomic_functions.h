// atomicAdd and its kin. They are overloads, not templates, so that a project can add its own.
#pragma once

#include "vector_types.h"

#define CUDALINT_ATOMIC(name, operation, Value, scope)                                                       \
  CUDALINT_DEVICE Value name(Value* address, Value value) {                                                  \
    return __scoped_atomic_##operation(address, value, __ATOMIC_RELAXED, scope);                             \
  }

#define CUDALINT_ATOMIC_CAS(name, Value, scope)                                                              \
  CUDALINT_DEVICE Value name(Value* address, Value expected, Value value) {                                  \
    __scoped_atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED, \
                                       scope);                                                               \
    return expected;                                                                                         \
  }

#define CUDALINT_ORDERED_ATOMICS(suffix, Value, scope)                                                       \
  CUDALINT_ATOMIC(atomicMin##suffix, fetch_min, Value, scope)                                                \
  CUDALINT_ATOMIC(atomicMax##suffix, fetch_max, Value, scope)                                                \
  CUDALINT_ATOMIC(atomicAnd##suffix, fetch_and, Value, scope)                                                \
  CUDALINT_ATOMIC(atomicOr##suffix, fetch_or, Value, scope)                                                  \
  CUDALINT_ATOMIC(atomicXor##suffix, fetch_xor, Value, scope)

#define CUDALINT_INTEGER_ATOMICS(suffix, Value, scope)                                                       \
  CUDALINT_ORDERED_ATOMICS(suffix, Value, scope)                                                             \
  CUDALINT_ATOMIC(atomicAdd##suffix, fetch_add, Value, scope)                                                \
  CUDALINT_ATOMIC(atomicExch##suffix, exchange_n, Value, scope)                                              \
  CUDALINT_ATOMIC_CAS(atomicCAS##suffix, Value, scope)

#define CUDALINT_ATOMICS(suffix, scope)                                                                      \
  CUDALINT_INTEGER_ATOMICS(suffix, int, scope)                                                               \
  CUDALINT_INTEGER_ATOMICS(suffix, unsigned, scope)                                                          \
  CUDALINT_INTEGER_ATOMICS(suffix, unsigned long long, scope)                                                \
  CUDALINT_ORDERED_ATOMICS(suffix, long long, scope)                                                         \
  CUDALINT_ATOMIC(atomicSub##suffix, fetch_sub, int, scope)                                                  \
  CUDALINT_ATOMIC(atomicSub##suffix, fetch_sub, unsigned, scope)                                             \
  CUDALINT_ATOMIC(atomicAdd##suffix, fetch_add, float, scope)                                                \
  CUDALINT_ATOMIC_CAS(atomicCAS##suffix, unsigned short, scope)                                              \
  CUDALINT_DEVICE float atomicExch##suffix(float* address, float value) {                                    \
    return __builtin_bit_cast(float, atomicExch##suffix((int*)address, __builtin_bit_cast(int, value)));     \
  }                                                                                                          \
  CUDALINT_DEVICE unsigned atomicInc##suffix(unsigned* address, unsigned limit) {                            \
    return __nvvm_atom_inc_gen_ui(address, limit);                                                           \
  }                                                                                                          \
  CUDALINT_DEVICE unsigned atomicDec##suffix(unsigned* address, unsigned limit) {                            \
    return __nvvm_atom_dec_gen_ui(address, limit);                                                           \
  }

CUDALINT_ATOMICS(, __MEMORY_SCOPE_DEVICE)
CUDALINT_ATOMICS(_block, __MEMORY_SCOPE_WRKGRP)
CUDALINT_ATOMICS(_system, __MEMORY_SCOPE_SYSTEM)

// For older GPUs, projects define the missing ones themselves.
#if __CUDA_ARCH__ >= 600
CUDALINT_ATOMIC(atomicAdd, fetch_add, double, __MEMORY_SCOPE_DEVICE)
CUDALINT_ATOMIC(atomicAdd_block, fetch_add, double, __MEMORY_SCOPE_WRKGRP)
CUDALINT_ATOMIC(atomicAdd_system, fetch_add, double, __MEMORY_SCOPE_SYSTEM)
#endif

#if __CUDA_ARCH__ >= 900
CUDALINT_DEVICE float2 atomicAdd(float2* address, float2 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
CUDALINT_DEVICE float4 atomicAdd(float4* address, float4 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y), atomicAdd(&address->z, value.z),
          atomicAdd(&address->w, value.w)};
}
#endif

#undef CUDALINT_ATOMICS
#undef CUDALINT_INTEGER_ATOMICS
#undef CUDALINT_ORDERED_ATOMICS
#undef CUDALINT_ATOMIC_CAS
#undef CUDALINT_ATOMIC
