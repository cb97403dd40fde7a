// Loads and stores with cache hints, and address spaces. A hint moves no address, so each is a plain access.
#pragma once

#include "../vector_types.h"

#define CUDALINT_HINTED_LOAD(name, Value)                                                                    \
  CUDALINT_DEVICE Value name(const Value* address) { return *address; }
#define CUDALINT_HINTED_STORE(name, Value)                                                                   \
  CUDALINT_DEVICE void name(Value* address, Value value) { *address = value; }
#define CUDALINT_HINTED_ACCESSES(Value)                                                                      \
  CUDALINT_HINTED_LOAD(__ldg, Value)                                                                         \
  CUDALINT_HINTED_LOAD(__ldca, Value)                                                                        \
  CUDALINT_HINTED_LOAD(__ldcg, Value)                                                                        \
  CUDALINT_HINTED_LOAD(__ldcs, Value)                                                                        \
  CUDALINT_HINTED_LOAD(__ldcv, Value)                                                                        \
  CUDALINT_HINTED_LOAD(__ldlu, Value)                                                                        \
  CUDALINT_HINTED_STORE(__stcg, Value)                                                                       \
  CUDALINT_HINTED_STORE(__stcs, Value)                                                                       \
  CUDALINT_HINTED_STORE(__stwb, Value)                                                                       \
  CUDALINT_HINTED_STORE(__stwt, Value)

#define CUDALINT_NARROW_FAMILY(Scalar, stem)                                                                 \
  CUDALINT_HINTED_ACCESSES(Scalar)                                                                           \
  CUDALINT_HINTED_ACCESSES(stem##2)                                                                          \
  CUDALINT_HINTED_ACCESSES(stem##4)
CUDALINT_NARROW_FAMILY(signed char, char)
CUDALINT_NARROW_FAMILY(unsigned char, uchar)
CUDALINT_NARROW_FAMILY(short, short)
CUDALINT_NARROW_FAMILY(unsigned short, ushort)
CUDALINT_NARROW_FAMILY(int, int)
CUDALINT_NARROW_FAMILY(unsigned, uint)
CUDALINT_NARROW_FAMILY(float, float)
#undef CUDALINT_NARROW_FAMILY
CUDALINT_HINTED_ACCESSES(char)
CUDALINT_HINTED_ACCESSES(long)
CUDALINT_HINTED_ACCESSES(unsigned long)
CUDALINT_HINTED_ACCESSES(long long)
CUDALINT_HINTED_ACCESSES(longlong2)
CUDALINT_HINTED_ACCESSES(unsigned long long)
CUDALINT_HINTED_ACCESSES(ulonglong2)
CUDALINT_HINTED_ACCESSES(double)
CUDALINT_HINTED_ACCESSES(double2)

#define CUDALINT_ADDRESS_SPACE(test, space, builtin, number)                                                 \
  CUDALINT_DEVICE unsigned test(const void* address) { return __nvvm_isspacep_##builtin(address); }          \
  CUDALINT_DEVICE size_t __cvta_generic_to_##space(const void* address) {                                    \
    return (size_t)(const __attribute__((address_space(number))) void*)address;                              \
  }                                                                                                          \
  CUDALINT_DEVICE void* __cvta_##space##_to_generic(size_t offset) {                                         \
    return (void*)(__attribute__((address_space(number))) void*)offset;                                      \
  }
CUDALINT_ADDRESS_SPACE(__isGlobal, global, global, 1)
CUDALINT_ADDRESS_SPACE(__isShared, shared, shared, 3)
CUDALINT_ADDRESS_SPACE(__isConstant, constant, const, 4)
CUDALINT_ADDRESS_SPACE(__isLocal, local, local, 5)
#undef CUDALINT_ADDRESS_SPACE

extern "C" CUDALINT_DEVICE unsigned __nvvm_get_smem_pointer(void* address) {
  return __cvta_generic_to_shared(address);
}
