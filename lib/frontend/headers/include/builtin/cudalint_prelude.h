// What nvcc gives every file without an #include, for machines that have no toolkit.
//
// The analysis inlines these functions and executes them, so whatever touches an index, memory or
// synchronisation has a real body. A function that only yields a value may be a bare CUDALINT_PURE
// declaration: its result is then unknown, and it has no other effect.
//
// These headers define the include guards of the toolkit's own: projects test those macros, and a stray copy
// of a real header then adds nothing.
#pragma once
#pragma clang system_header

// The device overloads come first: <new> needs malloc, and <cmath>'s constexpr functions would otherwise
// claim both sides.
#include "common_functions.h"
#include <__clang_cuda_math_forward_declares.h>

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include "device_functions.h"
#include "math_functions.h"
#include "device_atomic_functions.h"
#include "cudalint/warp_intrinsics.h"
#include "cudalint/memory_intrinsics.h"
#include "cudalint/texture_fetches.h"
