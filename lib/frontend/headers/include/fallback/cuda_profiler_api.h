// Starting and stopping the profiler.
#pragma once

extern "C" cudaError_t cudaProfilerStart(), cudaProfilerStop();
