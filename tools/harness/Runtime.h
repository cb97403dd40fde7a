// The CUDA runtime, with exceptions for errors and owners for memory.
#pragma once

#include <cuda_runtime_api.h>
#include <memory>
#include <stdexcept>
#include <string>

namespace harness {

inline void require(cudaError_t status, const char* action) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string(action) + ": " + cudaGetErrorString(status));
}

inline std::shared_ptr<void> allocateOnDevice(size_t bytes) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, bytes), "allocating device memory");
  return {memory, cudaFree};
}

/// Waits for the device, and gives the first error since the last such call.
inline cudaError_t finishWork() {
  const cudaError_t launching = cudaGetLastError(), running = cudaDeviceSynchronize();
  return launching != cudaSuccess ? launching : running;
}

inline cudaDeviceProp deviceProperties() {
  cudaDeviceProp properties;
  require(cudaGetDeviceProperties(&properties, 0), "asking about the GPU");
  return properties;
}

} // namespace harness
