// Comes before every file that is parsed with a toolkit: what nvcc declares without being asked.
#pragma once
#pragma clang system_header

#include "cudalint_thread_indices.h"

#include <__clang_cuda_runtime_wrapper.h>

// nvcc's own prelude brings these in, and programs rely on it.
#include <assert.h>
#include <new>
#include <stdio.h>
#include <time.h>
