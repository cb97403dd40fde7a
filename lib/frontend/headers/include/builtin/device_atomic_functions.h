// atomicAdd and its kin. They are overloads, not templates, so that a project can add its own.
#pragma once

#include "../compat/cudalint_orders.h"
#include "vector_types.h"

#define CUDALINT_SCOPED(scope) __CUDALINT_ORDERED(address, __ATOMIC_RELAXED, scope)

#define CUDALINT_ATOMIC(name, operation, Value, scope)                                                       \
  CUDALINT_DEVICE Value name(Value* address, Value value) {                                                  \
    return __atomic_##operation(CUDALINT_SCOPED(scope), value, __ATOMIC_RELAXED);                            \
  }

#define CUDALINT_ATOMIC_CAS(name, Value, scope)                                                              \
  CUDALINT_DEVICE Value name(Value* address, Value expected, Value value) {                                  \
    return __sync_val_compare_and_swap(CUDALINT_SCOPED(scope), expected, value);                             \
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
    return __nvvm_atom_inc_gen_ui(CUDALINT_SCOPED(scope), limit);                                            \
  }                                                                                                          \
  CUDALINT_DEVICE unsigned atomicDec##suffix(unsigned* address, unsigned limit) {                            \
    return __nvvm_atom_dec_gen_ui(CUDALINT_SCOPED(scope), limit);                                            \
  }

CUDALINT_ATOMICS(, 3)
CUDALINT_ATOMICS(_block, 1)
CUDALINT_ATOMICS(_system, 4)

// For older GPUs, projects define the missing ones themselves.
#if __CUDA_ARCH__ >= 600
CUDALINT_ATOMIC(atomicAdd, fetch_add, double, 3)
CUDALINT_ATOMIC(atomicAdd_block, fetch_add, double, 1)
CUDALINT_ATOMIC(atomicAdd_system, fetch_add, double, 4)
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
#undef CUDALINT_SCOPED
