// A copy in a system folder would not match the built-in declarations.
#include "../fallback/cuda_profiler_api.h"
