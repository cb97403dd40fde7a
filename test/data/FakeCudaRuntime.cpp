// As much of the CUDA runtime as the harness calls, in host memory, so that its verdicts can be tested with
// no GPU. Kernels do not run: the tests' launchers compute on the host, and move the clock themselves.
#include <cstdlib>
#include <cstring>
#include <cuda_runtime_api.h>
#include <utility>

float fakeClockMs = 0;
cudaError_t fakeError = cudaSuccess;

extern "C" {

void** __cudaRegisterFatBinary(void*) { return nullptr; }
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return 0; }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* device, int) {
  *device = {};
  std::strcpy(device->name, "Fake GPU");
  device->major = 8;
  device->l2CacheSize = 1 << 20;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  *memory = std::calloc(bytes, 1);
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  std::free(memory);
  return cudaSuccess;
}

cudaError_t cudaMemset(void* memory, int value, size_t bytes) {
  std::memset(memory, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* target, const void* source, size_t bytes, cudaMemcpyKind) {
  std::memcpy(target, source, bytes);
  return cudaSuccess;
}

// The harness only times these two, so they only take time: a millisecond for each GB that moves.
cudaError_t cudaMemsetAsync(void*, int, size_t bytes, cudaStream_t) {
  fakeClockMs += bytes / 1e9;
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void*, const void*, size_t bytes, cudaMemcpyKind, cudaStream_t) {
  fakeClockMs += 2 * bytes / 1e9;
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaMalloc(reinterpret_cast<void**>(event), sizeof(float));
}

cudaError_t cudaEventDestroy(cudaEvent_t event) { return cudaFree(event); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
  *reinterpret_cast<float*>(event) = fakeClockMs;
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  *milliseconds = *reinterpret_cast<float*>(stop) - *reinterpret_cast<float*>(start);
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
cudaError_t cudaGetLastError() { return std::exchange(fakeError, cudaSuccess); }
const char* cudaGetErrorString(cudaError_t) { return "a fake error"; }
}
