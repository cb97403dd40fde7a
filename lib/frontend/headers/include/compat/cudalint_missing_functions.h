// What nvcc declares and Clang's wrapper does not.
#pragma once

#include "cudalint_orders.h"

// The host's min and max.
#define __CUDALINT_EXTREMES(Result, Left, Right)                                                             \
  template <int = 0>                                                                                         \
  inline Result min(Left __a, Right __b) {                                                                   \
    return (Result)__a < (Result)__b ? (Result)__a : (Result)__b;                                            \
  }                                                                                                          \
  template <int = 0>                                                                                         \
  inline Result max(Left __a, Right __b) {                                                                   \
    return (Result)__a > (Result)__b ? (Result)__a : (Result)__b;                                            \
  }
#define __CUDALINT_MIXED_EXTREMES(Narrow, Wide)                                                              \
  __CUDALINT_EXTREMES(Narrow, Narrow, Narrow)                                                                \
  __CUDALINT_EXTREMES(Wide, Narrow, Wide)                                                                    \
  __CUDALINT_EXTREMES(Wide, Wide, Narrow)                                                                    \
  __CUDALINT_EXTREMES(Wide, Wide, Wide)
__CUDALINT_MIXED_EXTREMES(int, unsigned)
__CUDALINT_MIXED_EXTREMES(long, unsigned long)
__CUDALINT_MIXED_EXTREMES(long long, unsigned long long)
__CUDALINT_MIXED_EXTREMES(float, double)
#undef __CUDALINT_MIXED_EXTREMES
#undef __CUDALINT_EXTREMES

// A cache hint changes no address.
#define __CUDALINT_HINTED_LOAD(name)                                                                         \
  template <class T>                                                                                         \
  __device__ inline T name(const T* __address) {                                                             \
    return *__address;                                                                                       \
  }
#define __CUDALINT_HINTED_STORE(name)                                                                        \
  template <class T>                                                                                         \
  __device__ inline void name(T* __address, typename std::remove_cv<T>::type __value) {                      \
    *__address = __value;                                                                                    \
  }
__CUDALINT_HINTED_LOAD(__ldca)
__CUDALINT_HINTED_LOAD(__ldcg)
__CUDALINT_HINTED_LOAD(__ldcs)
__CUDALINT_HINTED_LOAD(__ldcv)
__CUDALINT_HINTED_LOAD(__ldlu)
__CUDALINT_HINTED_STORE(__stcg)
__CUDALINT_HINTED_STORE(__stcs)
__CUDALINT_HINTED_STORE(__stwb)
__CUDALINT_HINTED_STORE(__stwt)
#undef __CUDALINT_HINTED_LOAD
#undef __CUDALINT_HINTED_STORE

template <int = 0>
__device__ inline float __tanhf(float __x) {
  return tanhf(__x);
}
#define __prof_trigger(counter) ((void)(counter))
#define __assume(condition) __builtin_assume(condition)

// The atomics that nvcc has had built in since CUDA 12.8.
enum { __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE };
enum { __NV_ATOMIC_ACQ_REL = __NV_ATOMIC_RELEASE + 1, __NV_ATOMIC_SEQ_CST };
enum { __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER };
enum { __NV_THREAD_SCOPE_DEVICE = __NV_THREAD_SCOPE_CLUSTER + 1, __NV_THREAD_SCOPE_SYSTEM };
#define __CUDALINT_ATOMIC(operation)                                                                         \
  template <class T>                                                                                         \
  __device__ inline T __nv_atomic_fetch##operation(T* __address, typename std::remove_cv<T>::type __value,   \
                                                   int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM) {    \
    return __atomic_fetch##operation(__CUDALINT_ORDERED(__address, __order, __scope), __value,               \
                                     __ATOMIC_RELAXED);                                                      \
  }                                                                                                          \
  template <class T>                                                                                         \
  __device__ inline void __nv_atomic##operation(T* __address, typename std::remove_cv<T>::type __value,      \
                                                int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM) {       \
    __nv_atomic_fetch##operation(__address, __value, __order, __scope);                                      \
  }
__CUDALINT_ATOMIC(_add)
__CUDALINT_ATOMIC(_sub)
__CUDALINT_ATOMIC(_and)
__CUDALINT_ATOMIC(_or)
__CUDALINT_ATOMIC(_xor)
__CUDALINT_ATOMIC(_min)
__CUDALINT_ATOMIC(_max)
#undef __CUDALINT_ATOMIC
template <class T>
__device__ inline T* __cudalint_with(T* __address, int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM) {
  return __CUDALINT_ORDERED(__address, __order, __scope);
}
#define __nv_atomic_load_n(address, ...)                                                                     \
  __atomic_load_n(__cudalint_with(address, __VA_ARGS__), __ATOMIC_RELAXED)
#define __nv_atomic_store_n(address, value, ...)                                                             \
  __atomic_store_n(__cudalint_with(address, __VA_ARGS__), value, __ATOMIC_RELAXED)
#define __nv_atomic_exchange_n(address, value, ...)                                                          \
  __atomic_exchange_n(__cudalint_with(address, __VA_ARGS__), value, __ATOMIC_RELAXED)
#define __nv_atomic_compare_exchange_n(address, expected, value, weak, order, onFailure, ...)                \
  __atomic_compare_exchange_n(__cudalint_with(address, order, ##__VA_ARGS__), expected, value, weak,         \
                              __ATOMIC_RELAXED, __ATOMIC_RELAXED)
__device__ inline void __nv_atomic_thread_fence(int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM) {
  __cudalint_fence(__order, __scope);
}
