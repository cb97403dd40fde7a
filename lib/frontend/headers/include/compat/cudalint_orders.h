// Clang drops the scope of an atomic builtin, so the headers say order and scope through these two functions,
// which the analysis knows by name. An order is one of `__ATOMIC_*`, and a scope counts up from the thread's
// 0 through the block, the cluster and the device.
#pragma once
#pragma clang system_header

extern "C" __attribute__((device)) void __cudalint_fence(int order, int scope);
/// Returns the address. The atomic builtin that uses the result takes that order and scope.
extern "C" __attribute__((device)) void* __cudalint_ordered(const volatile void* address, int order,
                                                            int scope);

#define __CUDALINT_ORDERED(address, order, scope)                                                            \
  ((decltype(+(address)))__cudalint_ordered(address, order, scope))
