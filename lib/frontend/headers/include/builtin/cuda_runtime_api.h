// The runtime's C API, from CUDA 8 to 13.
#pragma once
#define __CUDA_RUNTIME_API_H__

#include "cudalint/device_api.h"
#include "cudalint/graph_api.h"
#include "cudalint/interop_api.h"
#include "cudalint/launch_api.h"
#include "cudalint/memory_api.h"
#include "cudalint/stream_api.h"
#include "cudalint/texture_api.h"
#include "library_types.h"
