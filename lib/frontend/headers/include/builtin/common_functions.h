// The part of the C library that device code may call.
#pragma once

#include "host_defines.h"

#include <stddef.h>

extern "C" {
__device__ int printf(const char*, ...);
__device__ int vprintf(const char*, const char*);
__device__ void* malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void*) __attribute__((nothrow));
__device__ void __assertfail(const char* message, const char* file, unsigned line, const char* function,
                             size_t charSize) __attribute__((noreturn));

static CUDALINT_DEVICE __attribute__((noreturn)) void __assert_fail(const char* message, const char* file,
                                                                    unsigned line, const char* function) {
  __assertfail(message, file, line, function, 1);
}
}
