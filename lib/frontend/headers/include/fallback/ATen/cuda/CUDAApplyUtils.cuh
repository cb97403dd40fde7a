#include "Atomic.cuh"
#include "CUDAContext.h"
