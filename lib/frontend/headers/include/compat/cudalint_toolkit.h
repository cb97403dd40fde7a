// Comes before every file that is parsed with a toolkit: what nvcc declares without being asked.
//
// Most additions are templates, so that a declaration of the toolkit's or the user's wins over them.
#pragma once
#pragma clang system_header

#if __CUDACC_VER_MAJOR__ >= 13
// Puts back the members that cudaDeviceProp has lost, beside one that it still has.
#define asyncEngineCount                                                                                     \
  asyncEngineCount, clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode,        \
      maxTexture1DLinear, singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch
#endif
#include <__clang_cuda_runtime_wrapper.h>
#undef asyncEngineCount

// Cooperative groups offer clusters to other compilers than nvcc only on request.
#if __CUDA_ARCH__ >= 900
#define _CG_CLUSTER_INTRINSICS_AVAILABLE
#endif

// A keyword in Clang. As CUDA 12's macro it would break `__attribute__((__noinline__))`.
#undef __noinline__
#ifndef __maxnreg__
#define __maxnreg__(registers)
#endif

// nvcc's own prelude brings these in, and programs rely on it.
#include <assert.h>
#include <ctype.h>
#include <limits>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>
#include <utility>

#include "cudalint_missing_functions.h"
#include "cudalint_removed_functions.h"
#ifdef __CUDALINT_TEXTURE_REFERENCES
#include "cudalint_texture_references.h"
#endif
